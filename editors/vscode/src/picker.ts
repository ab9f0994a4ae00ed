/** The picker: the candidates with their counts, the question that tells them apart, and the way to every use. */

import { QuickPickItemKind, TextEditorRevealType, ThemeIcon, commands, window } from "vscode";
import type { QuickInputButton, QuickPickItem, TextEditor } from "vscode";
import { fromRange } from "./editor";
import { showMarks } from "./marks";
import { inert, mention, reporting } from "./messages";
import * as protocol from "./protocol";
import { refine } from "./search";
import type { Server } from "./server";
import { USES, chooseUse, insertBelowExamples, insertsBelow } from "./uses";
import type { Run } from "./uses";

interface Button extends QuickInputButton {
  run: Run;
}

interface Item extends QuickPickItem {
  candidate?: number;
  answer?: protocol.Marks;
  run?: Run;
}

/** With a lower confidence in the first candidate, the picker leads with the question. */
const MIN_CONFIDENCE = 0.9;
const ROW_CHARACTERS = 80;
const PROMPT_CHARACTERS = 600;

const BUTTONS: Button[] = [
  ...USES.filter(({ isButton }) => isButton),
  { icon: "ellipsis", title: "More Uses (Shift+Enter)", run: chooseUse },
].map(({ icon, title, run }) => ({ iconPath: new ThemeIcon(icon), tooltip: title, run }));

function isUncertain({ candidates }: protocol.Session): boolean {
  return (candidates[0]?.confidence ?? 1) < MIN_CONFIDENCE;
}

function buildQuestionItems({ question }: protocol.Session): Item[] {
  if (!question) return [];
  const subject = inert(question.subject);
  return [
    { label: `Should ${subject} match?`, kind: QuickPickItemKind.Separator },
    { label: `$(check) Yes, match ${subject}`, detail: inert(question.context), answer: { ranges: [question.range] } },
    { label: `$(close) No, leave out ${subject}`, answer: { rejectRanges: [question.range] } },
  ];
}

function buildItems(session: protocol.Session): Item[] {
  const candidates = session.candidates.map(({ regex, gist, summary, difference }, candidate) => ({
    label: summary,
    description: inert(difference ?? (gist === regex ? "" : `in short: ${gist}`)),
    detail: inert(regex),
    candidate,
  }));
  const separator = { label: "", kind: QuickPickItemKind.Separator };
  const marks = { label: "$(bookmark) Show the examples and counter-examples", run: showMarks };
  return isUncertain(session) && session.question
    ? [...buildQuestionItems(session), separator, ...candidates, marks]
    : [...candidates, ...buildQuestionItems(session), separator, marks];
}

function formatTitle(session: protocol.Session): string {
  const { stop, question } = session;
  if (stop === "cancelled") return "Rexample: best regexes so far";
  if (!isUncertain(session)) return "Rexample: choose a regex";
  return `Rexample is not sure: ${question ? `should ${inert(question.subject)} match?` : "add another example"}`;
}

/** Opens the picker, unless the user has gone to another document during the search. */
export function showPicker(server: Server, searched: TextEditor, first: protocol.Session): void {
  const editor = window.activeTextEditor;
  if (editor?.document === searched.document) openPicker(server, editor, first);
  else mention(`Rexample has a regex for ${searched.document.uri.path.split("/").at(-1)}`);
}

function openPicker(server: Server, editor: TextEditor, first: protocol.Session): void {
  const picker = window.createQuickPick<Item>();
  const selection = editor.selection;
  let session = first;
  let scrolledToQuestion = false;
  /** The choice while the active row is no candidate, so that those passed on the way do not stay chosen. */
  let initialChoice = first.chosen;

  function fill(activeRow = -1): void {
    picker.title = formatTitle(session);
    picker.items = buildItems(session);
    picker.activeItems = picker.items.filter((item, row) =>
      activeRow < 0 ? item.candidate === session.chosen : row === activeRow,
    );
    spellOut();
  }

  /** A row cuts a long regex short, but the prompt wraps. Older versions of VS Code have no prompt and ignore it. */
  function spellOut(): void {
    const isCut = session.candidates.some(({ regex }) => regex.length > ROW_CHARACTERS);
    const regex = session.candidates[session.chosen]?.regex.slice(0, PROMPT_CHARACTERS) ?? "";
    const ellipsis = regex.length === PROMPT_CHARACTERS ? "…" : "";
    Object.assign(picker, { prompt: isCut ? inert(regex).replaceAll("  ", " \u00a0") + ellipsis : "" });
  }

  /** Shows the counts of a text that has changed under the picker. */
  function recount(): void {
    const now = server.session(editor.document);
    if (!now) picker.hide();
    if (!now || picker.busy || JSON.stringify(buildItems(now)) === JSON.stringify(buildItems(session))) return;
    session = { ...now, chosen: Math.min(session.chosen, now.candidates.length - 1) };
    fill(picker.items.findIndex((item) => picker.activeItems.includes(item)));
  }

  async function highlight({ candidate = initialChoice, answer }: Item): Promise<void> {
    if (answer && session.question) {
      editor.revealRange(fromRange(session.question.range), TextEditorRevealType.InCenter);
      scrolledToQuestion = true;
    }
    session = { ...session, chosen: candidate };
    spellOut();
    await server.request(protocol.choose, { uri: session.uri, candidate });
  }

  async function answer(marks: protocol.Marks): Promise<void> {
    picker.busy = true;
    session = await refine(server, editor, marks).finally(() => (picker.busy = false));
    initialChoice = session.chosen;
    fill();
  }

  async function use(run: Run): Promise<void> {
    if (picker.busy) return;
    picker.hide();
    await server.request(protocol.choose, { uri: session.uri, candidate: session.chosen });
    await run(server, editor);
  }

  const inserts = insertsBelow(server, editor);
  picker.placeholder = inserts
    ? "Enter inserts the regex. Shift+Enter lists its other uses. Escape keeps the highlights."
    : "Enter lists the uses of the regex, such as copying it. Escape keeps the highlights.";
  picker.buttons = BUTTONS;
  picker.matchOnDetail = true;
  picker.onDidChangeActive(([item]) => item && !picker.busy && reporting(() => highlight(item)));
  picker.onDidTriggerButton((button) => reporting(() => use((button as Button).run)));
  picker.onDidAccept(() => {
    const [item] = picker.selectedItems;
    if (!item || picker.busy) return;
    session = { ...session, chosen: item.candidate ?? session.chosen };
    const { answer: marks, run = inserts ? insertBelowExamples : chooseUse } = item;
    void reporting(() => (marks ? answer(marks) : use(run)));
  });
  const listener = server.onDidChange(recount);
  picker.onDidHide(() => {
    if (scrolledToQuestion) editor.revealRange(selection, TextEditorRevealType.InCenterIfOutsideViewport);
    void commands.executeCommand("setContext", "rexample.inPicker", false);
    listener.dispose();
    picker.dispose();
  });
  void commands.executeCommand("setContext", "rexample.inPicker", true);
  fill();
  picker.show();
}
