/** The editor that a command acts on, and conversions between its values and the protocol's. */

import { Range, TabInputText, window, workspace } from "vscode";
import type { Position, TextEditor } from "vscode";
import type * as lsp from "vscode-languageclient";
import { SCHEMES } from "./server";

/** VS Code keeps larger files from extensions. */
const LARGEST_FILE_MB = 50;

export async function activeEditor(): Promise<TextEditor> {
  const editor = window.activeTextEditor;
  if (editor && SCHEMES.includes(editor.document.uri.scheme)) return editor;
  if (editor) throw new Error("this does not work in this kind of editor: copy the text to a new one");

  const tab = window.tabGroups.activeTabGroup.activeTab?.input;
  if (tab instanceof TabInputText && (await workspace.fs.stat(tab.uri)).size > LARGEST_FILE_MB * 2 ** 20) {
    throw new Error(
      `VS Code hides files over ${LARGEST_FILE_MB} MB from extensions. ` +
        "Copy some lines to a new editor, or run `rexample infer --context FILE` in a terminal.",
    );
  }
  throw new Error("open a file and select some examples first");
}

export function uriOf(editor: TextEditor): string {
  return editor.document.uri.toString();
}

export function toPosition({ line, character }: Position): lsp.Position {
  return { line, character };
}

export function toRange({ start, end }: Range): lsp.Range {
  return { start: toPosition(start), end: toPosition(end) };
}

export function fromRange({ start, end }: lsp.Range): Range {
  return new Range(start.line, start.character, end.line, end.character);
}
