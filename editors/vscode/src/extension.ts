/** Wires the server, the views and the commands together. */

import { commands, workspace } from "vscode";
import type { ExtensionContext, TextEditor } from "vscode";
import { codeActions } from "./actions";
import { activeEditor, toRange, uriOf } from "./editor";
import { Hiding } from "./hiding";
import { Highlights } from "./highlights";
import { Kinds } from "./kinds";
import { keepLive } from "./live";
import { showMarks } from "./marks";
import { reporting } from "./messages";
import { showPicker } from "./picker";
import * as protocol from "./protocol";
import { offerRepairs } from "./repair";
import { repeatEdit } from "./repeat";
import * as search from "./search";
import { Server } from "./server";
import { showStatus } from "./status";
import { nameField, serveTables, showTable } from "./table";
import { tryOnFile } from "./trial";
import * as uses from "./uses";
import { openSampleLog } from "./walkthrough";

let running: Server | undefined;

function commandsOf(server: Server): Record<string, (argument?: { candidate?: number }) => Promise<unknown>> {
  const inEditor = (command: (editor: TextEditor) => Promise<unknown>) => async () => command(await activeEditor());
  const labelSelections = (label: keyof protocol.RepairLabels) =>
    inEditor((editor) => {
      const ranges = editor.selections.map(toRange);
      if (server.trial(editor.document, ["target"])) return offerRepairs(server, editor, { [label]: ranges });
      if (label === "unmarkRanges") return search.unmark(server, editor, ranges);
      return search.refine(server, editor, { [label]: ranges });
    });
  return {
    inferFromSelection: inEditor(async (editor) => showPicker(server, editor, await search.infer(server, editor))),
    showCandidates: inEditor(async (editor) => {
      const session = await server.request(protocol.session, { uri: uriOf(editor) });
      showPicker(server, editor, session ?? (await search.infer(server, editor)));
    }),
    addExample: labelSelections("ranges"),
    addCounterExample: labelSelections("rejectRanges"),
    removeMark: labelSelections("unmarkRanges"),
    undoMark: inEditor(async (editor) => {
      await server.request(protocol.undo, { uri: uriOf(editor) });
      await server.refresh();
    }),
    showMarks: inEditor((editor) => showMarks(server, editor)),
    nameField: inEditor((editor) => nameField(server, editor)),
    showTable: inEditor((editor) => showTable(server, editor)),
    repeatEdit: async (action) => repeatEdit(server, await activeEditor(), action?.candidate ?? 0),
    tryOnFile: inEditor((editor) => tryOnFile(server, editor)),
    use: inEditor((editor) => uses.chooseUse(server, editor)),
    // In source code a candidate's code action inserts nothing.
    accepted: inEditor(async (editor) => uses.insertsBelow(server, editor) || uses.chooseUse(server, editor)),
    insertLast: inEditor((editor) => uses.insertLast(server, editor)),
    insertLastWithCaptures: inEditor((editor) => uses.insertLast(server, editor, true)),
    selectAll: inEditor((editor) => uses.selectAll(server, editor)),
    clear: inEditor((editor) => server.request(protocol.clear, { uri: uriOf(editor) })),
    copy: () => uses.copy(server),
    find: () => uses.find(server),
    findInFiles: () => uses.findInFiles(server),
    stop: () => search.stop(server),
    restart: () => server.restart(),
  };
}

export function activate(context: ExtensionContext): void {
  const server = (running = new Server(context, codeActions));
  context.subscriptions.push(
    new Highlights(server),
    new Kinds(server, new Hiding(server, context.workspaceState)),
    showStatus(server),
    keepLive(server),
    serveTables(server),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("rexample.serverPath")) void reporting(() => server.restart());
      else if (change.affectsConfiguration("rexample")) void reporting(() => server.reconfigure());
    }),
    commands.registerCommand("rexample.openSampleLog", () => reporting(() => openSampleLog(context))),
    ...Object.entries(commandsOf(server)).map(([name, command]) =>
      commands.registerCommand(`rexample.${name}`, (argument?: object) => reporting(() => command(argument))),
    ),
  );
  void reporting(() => server.connect());
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
