/** Shows each visible session, or the trial, in its editor and in the overview ruler. */

import { DecorationRangeBehavior, Disposable, OverviewRulerLane, Range, ThemeColor, window } from "vscode";
import type { DecorationRenderOptions, TextEditor, TextEditorDecorationType } from "vscode";
import { fromRange, toRange, uriOf } from "./editor";
import * as protocol from "./protocol";
import type { Server } from "./server";

/** More marks than this slow the editor down. Past them, only the matches on screen are added. */
const RULER_MARKS = 5000;
const SETTLE_MS = 50;
const GROUP_COLOURS = 6;

function decoration(name: string, options: DecorationRenderOptions): TextEditorDecorationType {
  return window.createTextEditorDecorationType({
    rangeBehavior: DecorationRangeBehavior.ClosedClosed,
    overviewRulerColor: new ThemeColor(`rexample.${name}`),
    overviewRulerLane: OverviewRulerLane.Full,
    borderColor: new ThemeColor(`rexample.${name}`),
    ...options,
  });
}

function background(name: string): DecorationRenderOptions {
  return { backgroundColor: new ThemeColor(`rexample.${name}Background`) };
}

/** The matches that are not examples. Both lists are in the order of the document. */
function outside(examples: Range[], matches: Range[]): Range[] {
  let index = 0;
  return matches.filter((match) => {
    while (examples[index]?.end.isBefore(match.end)) index++;
    return !examples[index]?.contains(match);
  });
}

export class Highlights implements Disposable {
  private readonly types = {
    matches: decoration("match", { ...background("match"), overviewRulerLane: OverviewRulerLane.Center }),
    examples: decoration("example", { ...background("example"), borderStyle: "solid", borderWidth: "1px" }),
    counterExamples: decoration("counterExample", { ...background("counterExample"), textDecoration: "line-through" }),
    question: decoration("question", { borderStyle: "dashed", borderWidth: "1px" }),
  };
  private readonly groupTypes = Array.from({ length: GROUP_COLOURS }, (_, index) =>
    window.createTextEditorDecorationType({
      rangeBehavior: DecorationRangeBehavior.ClosedClosed,
      ...background(`group${index + 1}`),
    }),
  );
  /** Editors with more matches than the ruler takes, which must be redrawn as they scroll. */
  private readonly crowded = new WeakSet<TextEditor>();
  /** The editors that are being redrawn, and whether each must then be redrawn again. */
  private readonly isDue = new Map<TextEditor, boolean>();
  private readonly listeners: Disposable;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly server: Server) {
    this.listeners = Disposable.from(
      server.onDidChange(() => this.refreshAll()),
      window.onDidChangeVisibleTextEditors(() => this.refreshAll()),
      window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => this.crowded.has(textEditor) && this.refreshSoon()),
    );
  }

  dispose(): void {
    clearTimeout(this.timer);
    Disposable.from(this.listeners, ...Object.values(this.types), ...this.groupTypes).dispose();
  }

  private refreshSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.refreshAll(), SETTLE_MS);
  }

  private refreshAll(): void {
    for (const editor of window.visibleTextEditors) void this.refreshInTurn(editor);
  }

  /** An answer is drawn even if the text has moved on, or a growing log would never be. The next puts it right. */
  private async refreshInTurn(editor: TextEditor): Promise<void> {
    const isRunning = this.isDue.has(editor);
    this.isDue.set(editor, true);
    if (isRunning) return;
    while (this.isDue.get(editor)) {
      this.isDue.set(editor, false);
      // A refresh fails when its document or the server goes away, and then there is nothing left to draw.
      await this.refresh(editor).catch(() => undefined);
    }
    this.isDue.delete(editor);
  }

  private async refresh(editor: TextEditor): Promise<void> {
    const isTried = this.server.trial(editor.document, ["target"]) !== undefined;
    if (!this.isShown(editor)) {
      this.crowded.delete(editor);
      for (const type of [...Object.values(this.types), ...this.groupTypes]) editor.setDecorations(type, []);
      return;
    }

    const uri = uriOf(editor);
    const found = await this.server.request(protocol.matches, { uri, limit: RULER_MARKS });
    const onScreen = found.truncated ? await this.onScreen(editor) : [];
    if (!this.isShown(editor)) return;

    const examples = found.examples.map(fromRange);
    const matches = found.matches.map(fromRange);
    const last = matches.at(-1);
    matches.push(
      ...onScreen.flatMap((it) => it.matches.map(fromRange)).filter(({ start }) => last?.start.isBefore(start)),
    );
    editor.setDecorations(this.types.matches, outside(examples, matches));
    editor.setDecorations(this.types.examples, examples);
    editor.setDecorations(this.types.counterExamples, found.counterExamples.map(fromRange));
    this.colourGroups(editor, found.truncated ? onScreen : [found]);
    const question = isTried ? undefined : this.server.session(editor.document)?.question;
    editor.setDecorations(this.types.question, question ? [fromRange(question.range)] : []);
  }

  private colourGroups(editor: TextEditor, answers: protocol.Matches[]): void {
    for (const [colour, type] of this.groupTypes.entries()) {
      const own = answers.flatMap(({ groups = [] }) => groups.filter((_, index) => index % GROUP_COLOURS === colour));
      editor.setDecorations(type, own.flat().map(fromRange));
    }
  }

  private isShown({ document }: TextEditor): boolean {
    return (this.server.session(document) ?? this.server.trial(document, ["target"])) !== undefined;
  }

  private onScreen(editor: TextEditor): Promise<protocol.Matches[]> {
    // Noted before the screen is read, so that no scroll after that goes unseen.
    this.crowded.add(editor);
    const answers = editor.visibleRanges.map(({ start, end }) => {
      const range = toRange(new Range(start, end.translate(1)));
      return this.server.request(protocol.matches, { uri: uriOf(editor), range, limit: RULER_MARKS });
    });
    return Promise.all(answers);
  }
}
