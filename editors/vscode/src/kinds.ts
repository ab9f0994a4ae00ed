/** The list of a document's kinds of line, which highlights the one that is active and leads to its uses. */

import { Location, OverviewRulerLane, Selection, TextEditorRevealType, ThemeColor, ThemeIcon } from "vscode";
import { Disposable, commands, window, workspace } from "vscode";
import type { QuickInputButton, QuickPickItem, TextEditor } from "vscode";
import { activeEditor, fromRange, toRange, uriOf } from "./editor";
import type { Hiding } from "./hiding";
import { inert, mention, reporting } from "./messages";
import { showPicker } from "./picker";
import * as protocol from "./protocol";
import { inRounds } from "./rounds";
import { infer, withProgress } from "./search";
import type { Server } from "./server";

/** More lines than this slow the editor down. Past them, only those on screen are added. */
const MOST_LINES = 5000;
const SETTLE_MS = 300;

interface Item extends QuickPickItem {
  own: protocol.Kind;
}

/** What can be done with a kind: a change to what is hidden, or something that closes the list. */
interface Use extends QuickInputButton {
  tooltip: string;
  action: protocol.Hiding["action"] | "lines" | "infer" | "arrange";
}

function use(action: Use["action"], icon: string, tooltip: string): Use {
  return { action, iconPath: new ThemeIcon(icon), tooltip };
}

const LINES = use("lines", "references", "Go to Its Lines");
const OF_THE_LIST = [
  use("undo", "discard", "Undo Hiding"),
  use("showAll", "eye", "Show All Lines"),
  use("arrange", "list-filter", "Sort or Limit to a Level"),
];

const LISTING_CHOICES: (QuickPickItem & { listing: protocol.KindListing })[] = [
  { label: "Sort by Count", listing: { sort: "count" } },
  { label: "Sort by Level", listing: { sort: "level" } },
  { label: "Sort by First Time", listing: { sort: "first" } },
  { label: "Sort by Last Time", listing: { sort: "last" } },
  { label: "List All Levels", listing: { level: undefined } },
  { label: "List Info and Above", listing: { level: "info" } },
  { label: "List Warnings and Above", listing: { level: "warning" } },
  { label: "List Errors and Above", listing: { level: "error" } },
];

function usesOf({ hidden }: protocol.Kind): Use[] {
  const toggle = hidden ? use("show", "eye", "Show It") : use("hide", "eye-closed", "Hide It");
  return [toggle, use("only", "filter", "Show Only It"), use("infer", "regex", "Infer Its Regex")];
}

function itemsOf(kinds: protocol.Kind[]): Item[] {
  const width = String(Math.max(...kinds.map(({ count }) => count))).length;
  return kinds.map((own) => ({
    // A figure space is as wide as a digit.
    label: `${String(own.count).padStart(width, "\u2007")}  ${own.hidden ? "$(eye-closed) " : ""}${inert(own.template)}`,
    description: inert([own.bar, own.level, own.timeSpan].filter(Boolean).join("  ")),
    buttons: usesOf(own),
    own,
  }));
}

export class Kinds implements Disposable {
  private readonly registered: Disposable;
  private readonly decoration = window.createTextEditorDecorationType({
    backgroundColor: new ThemeColor("rexample.matchBackground"),
    overviewRulerColor: new ThemeColor("rexample.match"),
    overviewRulerLane: OverviewRulerLane.Center,
  });
  /** The active kind, while the list is open. */
  private active: protocol.Kind | undefined;
  /** The order and the minimum level of the list. Opening the list resets them. */
  private listing: protocol.KindListing = {};

  constructor(
    private readonly server: Server,
    private readonly hiding: Hiding,
  ) {
    const all: Record<string, (editor: TextEditor) => Promise<unknown>> = {
      showKinds: (editor) => {
        this.listing = {};
        return this.show(editor);
      },
      useKind: (editor) => this.chooseUse(editor),
      undoHiding: (editor) => this.hiding.change(editor, { action: "undo" }),
      hideAgain: (editor) => this.hiding.foldAgain(editor),
      showAllLines: (editor) => this.hiding.change(editor, { action: "showAll" }),
    };
    this.registered = Disposable.from(
      ...Object.entries(all).map(([name, run]) =>
        commands.registerCommand(`rexample.${name}`, () => reporting(async () => run(await activeEditor()))),
      ),
    );
  }

  dispose(): void {
    Disposable.from(this.registered, this.hiding, this.decoration).dispose();
  }

  private survey(editor: TextEditor): Promise<protocol.Kind[]> {
    const params = { uri: uriOf(editor), ...this.listing };
    return withProgress(this.server, (workDoneToken) =>
      this.server.request(protocol.kinds, { ...params, workDoneToken }),
    );
  }

  /** Asks for an order or a minimum level. A level that no kind reaches is not applied. */
  private async chooseListing(editor: TextEditor): Promise<void> {
    const previous = this.listing;
    this.listing = { ...previous, ...(await window.showQuickPick(LISTING_CHOICES))?.listing };
    if ((await this.survey(editor)).length > 0) return;
    mention("No kind of line reaches that level");
    this.listing = previous;
  }

  private async show(editor: TextEditor, first?: protocol.Kind): Promise<void> {
    const kinds = await this.survey(editor);
    if (kinds.length === 0) throw new Error("this file has no lines to sort");
    if (window.activeTextEditor !== editor) {
      mention("Rexample has the kinds of line: ask for them again");
      return;
    }
    const picker = window.createQuickPick<Item>();
    let [isOpen, isUsed] = [true, false];
    const fill = (all: protocol.Kind[], active?: protocol.Kind) => {
      picker.title = `Rexample: ${all.length} ${all.length === 1 ? "kind" : "kinds"} of line`;
      picker.items = itemsOf(all);
      if (active) picker.activeItems = picker.items.filter(({ own }) => own.id === active.id);
    };
    const run = (chosen: Use, kind = this.active) =>
      reporting(async () => {
        if (!kind) return;
        isUsed = chosen.action === "lines" || chosen.action === "infer";
        if (isUsed) picker.hide();
        await this.run(editor, kind, chosen);
        if (chosen.action === "arrange") await this.show(editor);
        else if (!isUsed) fill(await this.survey(editor), kind);
      });

    const recount = inRounds(async () => {
      const params = { uri: uriOf(editor), ...this.listing, refresh: true };
      // It fails when the document or the server goes away.
      const current = await this.server.request(protocol.kinds, params).catch(() => undefined);
      if (current && isOpen) fill(current, this.active);
    }, SETTLE_MS);
    const listener = workspace.onDidChangeTextDocument(({ document }) => document === editor.document && recount());

    picker.placeholder = "Enter goes to the lines of a kind. Shift+Enter lists its other uses, such as hiding it.";
    picker.buttons = OF_THE_LIST;
    picker.keepScrollPosition = true;
    picker.onDidChangeActive(([item]) => reporting(() => this.highlight(editor, item?.own)));
    picker.onDidTriggerButton((button) => run(button as Use, this.active ?? kinds[0]));
    picker.onDidTriggerItemButton(({ button, item }) => run(button as Use, item.own));
    picker.onDidAccept(() => run(LINES, picker.selectedItems[0]?.own));
    picker.onDidHide(() => {
      void this.highlight(editor, undefined);
      void commands.executeCommand("setContext", "rexample.inKinds", false);
      if (!isUsed) editor.revealRange(editor.selection, TextEditorRevealType.InCenterIfOutsideViewport);
      isOpen = false;
      Disposable.from(listener, picker).dispose();
    });
    void commands.executeCommand("setContext", "rexample.inKinds", true);
    fill(kinds, first);
    picker.show();
  }

  private async chooseUse(editor: TextEditor): Promise<void> {
    const kind = this.active;
    if (!kind) return;
    const items = [...usesOf(kind), LINES, ...OF_THE_LIST].map((own) => ({ label: own.tooltip, own }));
    const chosen = (await window.showQuickPick(items, { title: inert(kind.template) }))?.own;
    if (chosen) await this.run(editor, kind, chosen);
    if (chosen?.action !== "lines" && chosen?.action !== "infer") await this.show(editor, kind);
  }

  private async run(editor: TextEditor, kind: protocol.Kind, { action }: Use): Promise<void> {
    if (action === "arrange") return this.chooseListing(editor);
    if (action !== "lines" && action !== "infer") return this.hiding.change(editor, { action, kind: kind.id });
    if (kind.hidden) await this.hiding.change(editor, { action: "show", kind: kind.id });
    const examples = kind.examples.map(fromRange);
    const start = examples[0]?.start ?? editor.selection.start;
    editor.selection = new Selection(start, start);
    editor.revealRange(editor.selection, TextEditorRevealType.InCenterIfOutsideViewport);
    if (action === "infer") showPicker(this.server, editor, await infer(this.server, editor, examples));
    if (action === "infer" || kind.count === 1) return;
    const { document } = editor;
    const found = await this.server.request(protocol.kindLines, {
      uri: uriOf(editor),
      kind: kind.id,
      limit: MOST_LINES,
    });
    const places = found.lines.map((line) => new Location(document.uri, document.lineAt(line).range));
    if (found.truncated) mention(`The list holds only the first ${MOST_LINES} lines`);
    await commands.executeCommand("editor.action.peekLocations", document.uri, start, places, "peek");
  }

  /** Highlights the lines of `kind`, and scrolls to the first if none is on screen. */
  private async highlight(editor: TextEditor, kind: protocol.Kind | undefined): Promise<void> {
    const isNewKind = this.active?.id !== kind?.id;
    this.active = kind;
    if (!kind || kind.hidden) {
      editor.setDecorations(this.decoration, []);
      return;
    }
    const target = { uri: uriOf(editor), kind: kind.id, limit: MOST_LINES };
    const [top, bottom] = [editor.visibleRanges[0], editor.visibleRanges.at(-1)];
    const range = top && bottom && toRange(top.union(bottom));
    const [all, onScreen] = await Promise.all([
      this.server.request(protocol.kindLines, target),
      this.server.request(protocol.kindLines, { ...target, range }),
    ]);
    if (this.active !== kind || all.version !== editor.document.version) return;
    const ranges = [...new Set([...all.lines, ...onScreen.lines])].map((line) => editor.document.lineAt(line).range);
    editor.setDecorations(this.decoration, ranges);
    if (ranges[0] && isNewKind && onScreen.lines.length === 0)
      editor.revealRange(ranges[0], TextEditorRevealType.InCenter);
  }
}
