/** Hides the lines of some kinds by folding them under the line before, so the text and its line numbers stay. */

import { Disposable, EventEmitter, FoldingRange, Range, Selection, StatusBarAlignment } from "vscode";
import { commands, languages, window, workspace } from "vscode";
import type { Memento, TextDocument, TextEditor } from "vscode";
import { uriOf } from "./editor";
import { warn } from "./messages";
import * as protocol from "./protocol";
import { inRounds } from "./rounds";
import type { Server } from "./server";

const SETTLE_MS = 300;
/** The key of the URIs of the documents that have our folds. VS Code restores folds after their server is gone. */
const FOLDED_URIS_KEY = "foldedUris";
/** VS Code folds nothing in a larger document, unless `editor.largeFileOptimizations` is off. */
const LARGEST = { lines: 300_000, characters: 20 * 2 ** 20 };

interface Folds {
  hidden: protocol.Hidden;
  /** The ranges that were last folded. */
  folded: FoldingRange[];
  provider?: Disposable | undefined;
}

/** The first line has none before it, so it cannot be hidden. */
function rangesOf({ stretches }: protocol.Hidden): FoldingRange[] {
  return stretches
    .filter(([, last]) => last > 0)
    .map(([first, last]) => new FoldingRange(Math.max(first - 1, 0), last));
}

function checkFolding(document: TextDocument): void {
  const settings = workspace.getConfiguration("editor", document);
  const characters = document.offsetAt(document.lineAt(document.lineCount - 1).range.end);
  const isLarge = document.lineCount > LARGEST.lines || characters > LARGEST.characters;
  if (!settings.get("folding") || settings.get("foldingStrategy") === "indentation") {
    throw new Error("lines are hidden by folding: turn on editor.folding, with editor.foldingStrategy auto");
  } else if (isLarge && settings.get("largeFileOptimizations")) {
    throw new Error("VS Code folds nothing in a file this large, unless editor.largeFileOptimizations is off");
  }
}

/** Whether `editor` displays a line of `hidden`, other than the first of the document. */
function showsHiddenLine({ visibleRanges }: TextEditor, { stretches }: protocol.Hidden): boolean {
  return visibleRanges.some(({ start, end }) =>
    stretches.some(([first, last]) => Math.max(first, start.line, 1) <= Math.min(last, end.line)),
  );
}

export class Hiding implements Disposable {
  private readonly folds = new Map<TextDocument, Folds>();
  private readonly rangesChanged = new EventEmitter<void>();
  private readonly status = window.createStatusBarItem("rexample.hidden", StatusBarAlignment.Right);
  /** Only the active editor can be folded. In another, new hidden lines are blank until it becomes active. */
  private readonly blank = window.createTextEditorDecorationType({ opacity: "0" });
  private readonly listeners: Disposable;

  constructor(
    private readonly server: Server,
    private readonly state: Memento,
  ) {
    this.status.name = "Rexample: hidden lines";
    const refresh = inRounds(() => this.refreshVisibleEditors(), SETTLE_MS);
    this.listeners = Disposable.from(
      workspace.onDidChangeTextDocument(({ document }) => this.folds.has(document) && refresh()),
      window.onDidChangeActiveTextEditor(() => {
        this.showStatus();
        void refresh();
      }),
      window.onDidChangeTextEditorVisibleRanges(
        ({ textEditor }) => this.folds.has(textEditor.document) && this.showStatus(),
      ),
      workspace.onDidCloseTextDocument((document) => this.forgetFolds(document)),
      server.onDidStop(() => {
        for (const document of this.folds.keys()) this.forgetFolds(document);
        void refresh();
      }),
    );
    void refresh();
  }

  dispose(): void {
    for (const { provider } of this.folds.values()) provider?.dispose();
    Disposable.from(this.listeners, this.status, this.blank, this.rangesChanged).dispose();
  }

  /** Changes what is hidden in the document of `editor`. */
  async change(editor: TextEditor, change: protocol.Hiding): Promise<void> {
    if (change.action === "hide" || change.action === "only") checkFolding(editor.document);
    const hidden = await this.server.request(protocol.hide, { uri: uriOf(editor), change });
    await this.drawFolds(editor, hidden, true);
    const maxCount = workspace.getConfiguration("editor", editor.document).get("foldingMaximumRegions", Infinity);
    if (hidden.stretches.length > maxCount) {
      const count = `${maxCount} of ${hidden.stretches.length}`;
      warn(`only the first ${count} runs of lines are hidden: see editor.foldingMaximumRegions`);
    }
  }

  /** Folds the hidden lines that the user has unfolded. */
  async foldAgain(editor: TextEditor): Promise<void> {
    await this.drawFolds(editor, await this.server.request(protocol.hide, { uri: uriOf(editor) }), true);
  }

  private async refreshVisibleEditors(): Promise<void> {
    for (const editor of window.visibleTextEditors) {
      // A refresh fails when its document or the server goes away, and then there is nothing left to hide.
      await this.refreshEditor(editor).catch(() => undefined);
    }
    this.showStatus();
  }

  private async refreshEditor(editor: TextEditor): Promise<void> {
    const hidden = this.folds.get(editor.document)?.hidden;
    if (hidden) {
      const isCurrent = hidden.version === editor.document.version;
      const current = isCurrent ? hidden : await this.server.request(protocol.hide, { uri: uriOf(editor) });
      // A change by the user in the meantime is newer.
      if (this.folds.get(editor.document)?.hidden === hidden) await this.drawFolds(editor, current, false);
      return;
    }
    editor.setDecorations(this.blank, []);
    if (window.activeTextEditor === editor && this.getFoldedUris().includes(uriOf(editor))) {
      await commands.executeCommand("editor.unfoldAll");
      await this.setFolded(editor, false);
    }
  }

  /** Shows `hidden` in `editor`. Unless `resetsFolds`, the ranges that were folded before keep their state. */
  private async drawFolds(editor: TextEditor, hidden: protocol.Hidden, resetsFolds: boolean): Promise<void> {
    const { document } = editor;
    const folds = this.folds.get(document) ?? { hidden, folded: [] };
    const ranges = rangesOf(hidden);
    this.folds.set(document, folds);
    const isChanged = folds.hidden !== hidden;
    folds.hidden = hidden;
    const isExtension = !resetsFolds && folds.folded.every(({ start }, index) => start === ranges[index]?.start);
    // VS Code unfolds a range whose end has moved.
    const newRanges = ranges.filter(({ end }, index) => !isExtension || end !== folds.folded[index]?.end);
    const isActive = window.activeTextEditor === editor;
    const blankRanges = newRanges.map(({ start, end }) => new Range(start + 1, 0, end, Number.MAX_SAFE_INTEGER));
    editor.setDecorations(this.blank, isActive ? [] : blankRanges);
    if (!isActive || (isExtension && newRanges.length === 0)) {
      if (isChanged) this.rangesChanged.fire();
      return;
    }

    const mustUnfold = !isExtension && folds.folded.length > 0;
    folds.folded = ranges;
    if (mustUnfold) await commands.executeCommand("editor.unfoldAll");
    // Registering a provider makes VS Code ask for the ranges before it runs the next command.
    folds.provider?.dispose();
    folds.provider = ranges.length > 0 ? this.registerProvider(document, folds) : undefined;
    await this.foldRanges(editor, newRanges);
    await this.setFolded(editor, ranges.length > 0);
    if (!hidden.canUndo) this.forgetFolds(document);
    this.showStatus();
  }

  private registerProvider(document: TextDocument, folds: Folds): Disposable {
    return languages.registerFoldingRangeProvider(
      { scheme: document.uri.scheme, language: document.languageId },
      {
        onDidChangeFoldingRanges: this.rangesChanged.event,
        provideFoldingRanges: (asked) => (asked === document ? rangesOf(folds.hidden) : undefined),
      },
    );
  }

  private async foldRanges(editor: TextEditor, ranges: FoldingRange[]): Promise<void> {
    // VS Code would move the cursor to the end of the line before the fold, and scroll sideways to it.
    const { line } = editor.selection.active;
    const enclosing = ranges.find(({ start, end }) => start < line && line <= end);
    if (enclosing) editor.selection = new Selection(enclosing.start, 0, enclosing.start, 0);
    if (ranges.length === 0 || window.activeTextEditor !== editor) return;
    await commands.executeCommand("editor.fold", { levels: 1, selectionLines: ranges.map(({ start }) => start) });
  }

  private forgetFolds(document: TextDocument): void {
    this.folds.get(document)?.provider?.dispose();
    this.folds.delete(document);
  }

  private getFoldedUris(): string[] {
    return this.state.get(FOLDED_URIS_KEY, []);
  }

  private setFolded(editor: TextEditor, isFolded: boolean): Thenable<void> {
    const others = this.getFoldedUris().filter((uri) => uri !== uriOf(editor));
    return this.state.update(FOLDED_URIS_KEY, isFolded ? [...others, uriOf(editor)] : others);
  }

  private showStatus(): void {
    const editor = window.activeTextEditor;
    const hidden = editor && this.folds.get(editor.document)?.hidden;
    void commands.executeCommand("setContext", "rexample.hasHidden", Boolean(hidden?.stretches.length));
    void commands.executeCommand("setContext", "rexample.canUndoHiding", Boolean(hidden?.canUndo));
    if (!editor || !hidden?.stretches.length) {
      this.status.hide();
      return;
    }
    const isUnfolded = showsHiddenLine(editor, hidden);
    this.status.text = isUnfolded ? "$(eye) Hidden lines are unfolded: hide again" : `$(eye-closed) ${hidden.summary}`;
    this.status.command = isUnfolded ? "rexample.hideAgain" : "rexample.showKinds";
    this.status.show();
  }
}
