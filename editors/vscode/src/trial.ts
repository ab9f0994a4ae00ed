/** Tries the regex under the cursor on a file that the user picks, which opens beside it. */

import { TabInputText, ViewColumn, window, workspace } from "vscode";
import type { QuickPickItem, TextEditor, Uri } from "vscode";
import { toPosition, uriOf } from "./editor";
import { inert } from "./messages";
import * as protocol from "./protocol";
import { SCHEMES } from "./server";
import type { Server } from "./server";

interface Item extends QuickPickItem {
  uri?: Uri;
}

const SAMPLES = "**/*.{log,txt,csv,tsv,jsonl,out}";
const MOST_FILES = 200;

/** The open editors, then the workspace's logs and tables. */
async function itemsOf(source: TextEditor): Promise<Item[]> {
  const tabs = window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ input }) => input));
  const open = tabs.flatMap((input) => (input instanceof TabInputText ? [input.uri] : []));
  const found = await workspace.findFiles(SAMPLES, "**/node_modules/**", MOST_FILES);
  const uris = new Map([...open, ...found].map((uri) => [uri.toString(), uri]));
  uris.delete(uriOf(source));
  const files = [...uris.values()].filter(({ scheme }) => SCHEMES.includes(scheme));
  return [
    ...files.map((uri) => ({ label: inert(workspace.asRelativePath(uri.path)), uri })),
    { label: "$(folder-opened) Another file…", alwaysShow: true },
  ];
}

export async function tryOnFile(server: Server, editor: TextEditor): Promise<void> {
  const regex = { uri: uriOf(editor), position: toPosition(editor.selection.start) };
  await server.request(protocol.startTrial, regex);
  const item = await window.showQuickPick(itemsOf(editor), { title: "Rexample: try the regex on" });
  const uri = item && (item.uri ?? (await window.showOpenDialog({ openLabel: "Try" }))?.[0]);
  if (!uri) return;
  const shown = window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString());
  const target =
    shown ??
    (await window.showTextDocument(uri, { viewColumn: ViewColumn.Beside, preserveFocus: true, preview: false }));
  await server.request(protocol.startTrial, { ...regex, target: uriOf(target) });
  await server.refresh();
}
