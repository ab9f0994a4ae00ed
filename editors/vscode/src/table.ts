/** Names for pieces of the examples, and the table of what the groups hold, whose rows lead back to their lines. */

import { Disposable, EventEmitter, Location, Range, Uri, ViewColumn, commands, languages } from "vscode";
import { window, workspace } from "vscode";
import type { Position, TextDocument, TextEditor } from "vscode";
import { toRange, uriOf } from "./editor";
import { mention, reporting, warn } from "./messages";
import * as protocol from "./protocol";
import { name, refine } from "./search";
import { inRounds } from "./rounds";
import type { Server } from "./server";

const SCHEME = "rexample-table";
const SETTLE_MS = 50;

/** What the open tables show, by the document that each is of. */
const tables = new Map<string, protocol.Table & { staleReason?: string }>();
const changed = new EventEmitter<Uri>();

/** A table's address holds that of its document. */
function sourceOf(table: Uri): string {
  return Buffer.from(table.query, "base64url").toString();
}

function tableOf(source: Uri): Uri {
  const path = `/Table of ${source.path.split("/").at(-1)}`;
  return Uri.from({ scheme: SCHEME, path, query: Buffer.from(source.toString()).toString("base64url") });
}

export async function nameField(server: Server, editor: TextEditor): Promise<void> {
  const { selection, document } = editor;
  if (selection.isEmpty || !selection.isSingleLine) throw new Error("select the part of one line to name as a field");
  const version = document.version;
  const given = await window.showInputBox({ title: "Rexample: name the selection", placeHolder: "such as user" });
  if (!given) return;
  // Lines that a log gains at its end do no harm.
  if (document.version !== version && !editor.selection.isEqual(selection)) {
    throw new Error("the text changed meanwhile: try again");
  }
  await name(server, editor, toRange(selection), given);
}

export async function showTable(server: Server, editor: TextEditor): Promise<void> {
  const uri = tableOf(editor.document.uri);
  const { truncated, rows } = await load(server, uri);
  await window.showTextDocument(uri, { viewColumn: ViewColumn.Beside, preview: false });
  if (truncated) warn(`the table shows only the first ${rows.length} rows: open it as CSV to have all`);
}

export async function openCsv(server: Server, editor: TextEditor): Promise<void> {
  const { uri } = editor.document;
  const { text, missedCount } = await server.request(protocol.table, {
    uri: uri.scheme === SCHEME ? sourceOf(uri) : uriOf(editor),
    csv: true,
    refresh: uri.scheme === SCHEME,
  });
  await window.showTextDocument(await workspace.openTextDocument({ content: text }));
  if (missedCount > 0) warn(`similar lines with no row: ${missedCount}; the table lists them`);
}

async function load(server: Server, uri: Uri, refresh = false): Promise<protocol.Table> {
  const table = await server.request(protocol.table, { uri: sourceOf(uri), refresh });
  tables.set(sourceOf(uri), table);
  changed.fire(uri);
  return table;
}

/** Reads a table again, or records why it is out of date. */
async function reload(server: Server, uri: Uri): Promise<void> {
  const source = sourceOf(uri);
  try {
    await load(server, uri, true);
  } catch (error) {
    const isOpen = workspace.textDocuments.some((document) => document.uri.toString() === source);
    const staleReason = isOpen ? (error as Error).message : `${Uri.parse(source).path.split("/").at(-1)} is closed`;
    const table = tables.get(source);
    if (table) tables.set(source, { ...table, staleReason });
    changed.fire(uri);
  }
}

function formatTable(uri: Uri): string {
  const table = tables.get(sourceOf(uri));
  if (!table) return "This table is from an earlier window. Run Show Table in its file again.";
  return table.staleReason ? `Out of date: ${table.staleReason}\n${table.text}` : table.text;
}

/** Where the row at `position` comes from. The rows follow the header, and the notice of a table that is out of date. */
function origin({ uri }: TextDocument, position: Position): Location | undefined {
  const table = tables.get(sourceOf(uri));
  const row = table?.rows[position.line - (table.staleReason ? 2 : 1)];
  return row && new Location(Uri.parse(sourceOf(uri)), new Range(row.line, row.character, row.line, row.character));
}

function showSource(uri: Uri, selection: Range): Thenable<TextEditor> {
  const shown = window.visibleTextEditors.find((editor) => uriOf(editor) === uri.toString());
  return window.showTextDocument(uri, { selection, viewColumn: shown?.viewColumn });
}

/** Goes to the source line of a row. A missed line also becomes an example. */
async function goToRow(server: Server, { document, selection }: TextEditor): Promise<void> {
  const source = sourceOf(document.uri);
  const table = tables.get(source);
  const missed = table?.missed.find(({ textLine }) => textLine === selection.active.line);
  if (missed && !table?.staleReason) {
    const { line } = missed.range.start;
    const editor = await showSource(Uri.parse(source), new Range(line, 0, line, 0));
    await refine(server, editor, { ranges: [missed.range] });
    return;
  }
  const location = origin(document, selection.active);
  if (location) await showSource(location.uri, location.range);
  else mention("Enter on a row goes to its line");
}

/** Serves the tables, and keeps those on screen up with their documents and sessions. */
export function serveTables(server: Server): Disposable {
  const refresh = inRounds(async () => {
    for (const { document } of window.visibleTextEditors) {
      if (document.uri.scheme === SCHEME) await reload(server, document.uri);
    }
  }, SETTLE_MS);
  const refreshIfSource = ({ uri }: TextDocument) => tables.has(uri.toString()) && refresh();

  const inTable = (command: (editor: TextEditor) => Promise<void>) => () =>
    reporting(() => window.activeTextEditor && command(window.activeTextEditor));
  return Disposable.from(
    workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent: formatTable,
    }),
    workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && tables.delete(sourceOf(uri))),
    languages.registerDefinitionProvider({ scheme: SCHEME }, { provideDefinition: origin }),
    commands.registerCommand(
      "rexample.goToRow",
      inTable((editor) => goToRow(server, editor)),
    ),
    commands.registerCommand(
      "rexample.openCsv",
      inTable((editor) => openCsv(server, editor)),
    ),
    server.onDidChange(refresh),
    window.onDidChangeVisibleTextEditors(refresh),
    workspace.onDidOpenTextDocument(refreshIfSource),
    workspace.onDidChangeTextDocument(({ document }) => refreshIfSource(document)),
  );
}
