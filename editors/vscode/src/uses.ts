/** What can be done with a regex once it is found. */

import { Selection, commands, env, window, workspace } from "vscode";
import type { TextEditor } from "vscode";
import { activeEditor, fromRange, toRange, uriOf } from "./editor";
import { mention, warn } from "./messages";
import * as protocol from "./protocol";
import { SCHEMES } from "./server";
import type { Server } from "./server";
import { openCsv, showTable } from "./table";

export type Run = (server: Server, editor: TextEditor) => Promise<unknown>;

interface Use {
  title: string;
  icon: string;
  run: Run;
  /** Whether the picker has a button for it. */
  isButton?: boolean;
  isPossible?: (server: Server, editor: TextEditor) => boolean;
}

const SEARCH_OPTIONS = { isRegex: true, isCaseSensitive: true, matchWholeWord: false };

/** Every use, in the order of the list that the picker and "Use Regex…" show. */
export const USES: Use[] = [
  { title: "Copy", icon: "copy", run: (server) => copy(server), isButton: true },
  { title: "Find in File", icon: "search", run: find, isButton: true },
  { title: "Find in Workspace", icon: "files", run: findInFiles, isButton: true },
  { title: "Replace in File", icon: "replace", run: replace },
  { title: "Select All Matches", icon: "list-selection", run: selectAll, isButton: true },
  { title: "Show Table", icon: "table", run: showTable, isButton: true },
  { title: "Open Table as CSV", icon: "export", run: openCsv },
  { title: "Copy with Named Captures", icon: "bracket", run: (server) => copy(server, true) },
  { title: "Insert Below the Examples", icon: "insert", run: insertBelowExamples, isPossible: insertsBelow },
  { title: "Insert into Code…", icon: "code", run: promptForInsertion, isPossible: (server) => server.hasRegex },
];

export async function chooseUse(server: Server, editor: TextEditor): Promise<void> {
  const uses = USES.filter(({ isPossible }) => isPossible?.(server, editor) ?? true);
  const items = uses.map(({ title, icon, run }) => ({ label: `$(${icon}) ${title}`, run }));
  const item = await window.showQuickPick(items, { title: "Rexample: use the regex" });
  await item?.run(server, editor);
}

export function insertsBelow(server: Server, { document }: TextEditor): boolean {
  return server.session(document)?.insertsBelow === true && document.uri.scheme !== "output";
}

export async function insertBelowExamples(server: Server, editor: TextEditor): Promise<void> {
  if (await insert(server, editor, { source: uriOf(editor) })) return;
  warn("this editor is read-only, so the regex was not inserted");
  await chooseUse(server, editor);
}

export async function insertLast(server: Server, editor: TextEditor, captures?: boolean): Promise<void> {
  const isInserted = await insert(server, editor, { ranges: editor.selections.map(toRange), captures });
  if (!isInserted) throw new Error("this editor is read-only: copy the regex instead");
}

/** The selection is still on the examples, so the user must first move the cursor. */
async function promptForInsertion(server: Server): Promise<void> {
  const message = "Put the cursor where the regex belongs, in any file. Then click here, or run Insert Last Regex.";
  if (await window.showInformationMessage(message, "Insert at the Cursor")) {
    await insertLast(server, await activeEditor());
  }
}

export async function copy(server: Server, captures?: boolean): Promise<void> {
  const { text, group } = await render(server, { captures });
  await env.clipboard.writeText(text);
  mention(`Copied the regex${group > 0 ? `; its group ${group} holds the selected part` : ""}`);
}

export function find(server: Server): Promise<void> {
  return openFind(server, { captures: false, short: true });
}

/** Takes the full regex with its groups, for `$1` in the replacement. */
function replace(server: Server): Promise<void> {
  return openFind(server, { captures: true }, "");
}

async function openFind(server: Server, style: protocol.Style, replaceString?: string): Promise<void> {
  const searchString = (await render(server, { flavor: "vscode-find", ...style })).text;
  const options = { ...SEARCH_OPTIONS, searchString, replaceString, findInSelection: false };
  // The call that opens the widget does not set its toggles.
  await commands.executeCommand("editor.actions.findWithArgs", options);
  await commands.executeCommand("editor.actions.findWithArgs", options);
}

export async function findInFiles(server: Server): Promise<void> {
  const query = (await render(server, { flavor: "vscode-search", captures: false })).text;
  await commands.executeCommand("workbench.action.findInFiles", { ...SEARCH_OPTIONS, query, triggerSearch: true });
}

export async function selectAll(server: Server, editor: TextEditor): Promise<void> {
  const limit = workspace.getConfiguration("editor", editor.document).get<number>("multiCursorLimit");
  const params = { uri: uriOf(editor), limit, orLast: true };
  const { matches, truncated, version } = await server.request(protocol.matches, params);
  if (version !== editor.document.version) throw new Error("the text changed meanwhile: try again");
  if (matches.length === 0) throw new Error("nothing in this file matches the regex");
  editor.selections = matches.map(fromRange).map(({ start, end }) => new Selection(start, end));
  if (truncated) warn(`only the first ${matches.length} matches are selected: see editor.multiCursorLimit`);
}

/** Spells the active document's regex, or the last one if it has none. */
function render(server: Server, style: protocol.Style): Promise<protocol.Rendered> {
  const document = window.activeTextEditor?.document;
  const uri = document && SCHEMES.includes(document.uri.scheme) ? document.uri.toString() : undefined;
  return server.request(protocol.render, { uri, orLast: true, ...style });
}

/** Returns false if the editor is read-only. */
async function insert(server: Server, editor: TextEditor, insertion: protocol.Insertion): Promise<boolean> {
  const { textDocument, edits } = await server.request(protocol.insert, { uri: uriOf(editor), ...insertion });
  if (textDocument.version !== editor.document.version) {
    throw new Error("the text changed meanwhile, so nothing was inserted");
  }
  const inserted = await editor.edit((builder) => {
    for (const { range, newText } of edits) {
      // A replacement would leave the new text selected.
      builder.delete(fromRange(range));
      builder.insert(fromRange(range).end, newText);
    }
  });
  // A read-only editor reports success without changing its document.
  return inserted && editor.document.version !== textDocument.version;
}
