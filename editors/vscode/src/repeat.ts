/** "Repeat This Edit": shows every change in place, lets the user skip some, and then makes the others at once. */

import { Disposable, QuickPickItemKind, TextEditorRevealType, ThemeColor, window, workspace } from "vscode";
import type { QuickPickItem, TextEditor } from "vscode";
import type { TextEdit } from "vscode-languageclient";
import { fromRange, uriOf } from "./editor";
import { inert, mention, reporting } from "./messages";
import * as protocol from "./protocol";
import type { Server } from "./server";
import { repeatInWorkspace } from "./workspace-edit";

/** How many changes are listed, and drawn in place. The others are made all the same. */
const SHOWN = 5000;
const ROW_CHARACTERS = 60;

interface Row extends QuickPickItem {
  edit?: TextEdit;
  run: () => Promise<unknown>;
}

export async function repeatEdit(server: Server, editor: TextEditor, candidate: number): Promise<void> {
  const preview = new Preview(server, editor, candidate);
  await preview.open();
}

class Preview {
  private readonly target: protocol.Repeat;
  private skipped: TextEdit[] = [];

  constructor(
    private readonly server: Server,
    private readonly editor: TextEditor,
    private candidate: number,
  ) {
    this.target = { uri: uriOf(editor), line: editor.selection.active.line };
  }

  async open(): Promise<void> {
    const { editor } = this;
    const first = await this.ask();
    const picker = window.createQuickPick<Row>();
    const look = window.createTextEditorDecorationType({
      backgroundColor: new ThemeColor("diffEditor.removedTextBackground"),
      textDecoration: "line-through",
      after: { backgroundColor: new ThemeColor("diffEditor.insertedTextBackground") },
    });
    let isOpen = true;

    const show = (repeated: protocol.Repeated, active?: TextEdit): void => {
      if (!isOpen) return;
      const edits = repeated.edits.slice(0, SHOWN);
      const toggle = (edit: TextEdit) => async () => {
        const others = this.skipped.filter((skipped) => skipped !== edit);
        this.skipped = others.length < this.skipped.length ? others : [...others, edit];
        picker.busy = true;
        show(await this.ask(), edit);
      };
      const selectRule = (candidate: number) => async () => {
        this.candidate = candidate;
        picker.busy = true;
        show(await this.ask());
      };
      const otherRules = repeated.candidates
        .map(({ label, summary, isLiteral }, index) => ({
          label: `$(regex) Use ${isLiteral ? "the literal" : "another"} rule: ${summary}`,
          description: inert(label),
          run: selectRule(index),
        }))
        .filter((_, index) => index !== this.candidate);
      const closing = (action: () => Promise<void>) => () => {
        picker.hide();
        return action();
      };
      const places = [...edits, ...this.skipped]
        .sort(inOrder)
        .map((edit) => ({ ...this.row(edit), run: toggle(edit) }));
      picker.busy = false;
      picker.title = inert(repeated.label);
      const applyRow = {
        label: `$(check-all) Change ${repeated.summary}`,
        description: inert(repeated.notes.join("; ")),
        run: closing(() => this.apply(repeated)),
      };
      picker.items = [
        ...(edits.length > 0 ? [applyRow] : []),
        {
          label: "$(files) Replace in Workspace…",
          run: closing(() => repeatInWorkspace(this.server, this.getParams())),
        },
        ...otherRules,
        { label: "Enter skips a place, and others like it", kind: QuickPickItemKind.Separator, run: async () => {} },
        ...places,
      ];
      if (active) picker.activeItems = places.filter(({ edit }) => edit && inOrder(edit, active) === 0);
      const drawn = edits.map(({ range, newText }) => ({
        range: fromRange(range),
        renderOptions: { after: { contentText: newText.replaceAll(" ", "\u00a0") } },
      }));
      editor.setDecorations(look, drawn);
    };

    const resources = Disposable.from(
      picker,
      look,
      picker.onDidChangeActive(([row]) => {
        if (row?.edit) editor.revealRange(fromRange(row.edit.range), TextEditorRevealType.InCenterIfOutsideViewport);
      }),
      picker.onDidAccept(() => picker.busy || reporting(() => picker.activeItems[0]?.run())),
      workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (document === editor.document && contentChanges.length > 0) picker.hide();
      }),
      picker.onDidHide(() => {
        isOpen = false;
        editor.revealRange(editor.selection, TextEditorRevealType.InCenterIfOutsideViewport);
        resources.dispose();
      }),
    );
    picker.placeholder = "Enter makes the changes; one undo takes them back";
    picker.ignoreFocusOut = true;
    show(first);
    picker.show();
  }

  private getParams(): protocol.Repeat {
    return { ...this.target, candidate: this.candidate, skip: this.skipped.map(({ range }) => range) };
  }

  private ask(): Promise<protocol.Repeated> {
    return this.server.request(protocol.repeat, this.getParams());
  }

  private row(edit: TextEdit): Omit<Row, "run"> {
    const { start, end } = edit.range;
    const line = this.editor.document.lineAt(start.line).text;
    const isSkipped = this.skipped.includes(edit);
    const before = line.slice(Math.max(0, start.character - ROW_CHARACTERS), start.character).trimStart();
    const middle = isSkipped ? line.slice(start.character, end.character) : edit.newText;
    const text = inert(before + middle + line.slice(end.character, end.character + ROW_CHARACTERS));
    return {
      label: `$(${isSkipped ? "circle-slash" : "check"}) ${text}`,
      description: `line ${start.line + 1}${isSkipped ? ", skipped" : ""}`,
      edit,
    };
  }

  private async apply({ version, edits, summary, notes }: protocol.Repeated): Promise<void> {
    const isMade =
      version === this.editor.document.version &&
      (await this.editor.edit((builder) => {
        for (const { range, newText } of edits) builder.replace(fromRange(range), newText);
      }));
    if (!isMade) throw new Error("the text changed meanwhile, so nothing was replaced");
    mention([`Changed ${summary}`, ...notes].join("; "));
  }
}

function inOrder({ range: { start: a } }: TextEdit, { range: { start: b } }: TextEdit): number {
  return a.line - b.line || a.character - b.character;
}
