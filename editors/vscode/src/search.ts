/** The requests that make the server search, with progress that can be cancelled. */

import { randomUUID } from "node:crypto";
import { ProgressLocation, commands, window } from "vscode";
import type { Range as Selected, TextEditor } from "vscode";
import { ExecuteCommandRequest, WorkDoneProgress } from "vscode-languageclient";
import type { Range } from "vscode-languageclient";
import { toRange, uriOf } from "./editor";
import * as protocol from "./protocol";
import type { Server } from "./server";

/** Starts a session from `examples`, or else from all the editor's selections. */
export function infer(server: Server, editor: TextEditor, examples?: readonly Selected[]): Promise<protocol.Session> {
  const command = {
    command: "rexample.infer",
    arguments: [{ uri: uriOf(editor), ranges: (examples ?? editor.selections).map(toRange) }],
  };
  return withProgress(
    server,
    (workDoneToken) =>
      server.request(ExecuteCommandRequest.type, { ...command, workDoneToken }) as Promise<protocol.Session>,
  );
}

export function refine(server: Server, editor: TextEditor, marks: protocol.Marks): Promise<protocol.Session> {
  return withProgress(server, (workDoneToken) =>
    server.request(protocol.refine, { uri: uriOf(editor), ...marks, workDoneToken }),
  );
}

export function unmark(server: Server, editor: TextEditor, ranges: Range[]): Promise<protocol.Session | null> {
  return withProgress(server, (workDoneToken) =>
    server.request(protocol.unmark, { uri: uriOf(editor), ranges, workDoneToken }),
  );
}

export function name(server: Server, editor: TextEditor, range: Range, name: string): Promise<protocol.Session> {
  return withProgress(server, (workDoneToken) =>
    server.request(protocol.field, { uri: uriOf(editor), range, name, workDoneToken }),
  );
}

/** Ends every search. Each answers with its best so far. */
export async function stop(server: Server): Promise<void> {
  await (await server.connect()).sendNotification(protocol.stop, {});
}

/** The notification appears only once the server reports progress, so a quick search shows none. */
export async function withProgress<Result>(
  server: Server,
  search: (token: string) => Promise<Result>,
): Promise<Result> {
  const token = randomUUID();
  const listener = (await server.connect()).onProgress(WorkDoneProgress.type, token, ({ kind }) => {
    if (kind !== "begin") return;
    const title = "Rexample is searching. Cancel keeps the best so far.";
    void commands.executeCommand("setContext", "rexample.isSearching", true);
    void window.withProgress({ location: ProgressLocation.Notification, title, cancellable: true }, (_, cancel) => {
      cancel.onCancellationRequested(() => stop(server));
      return Promise.allSettled([answer]);
    });
  });
  const answer = search(token);
  try {
    return await answer;
  } finally {
    listener.dispose();
    void commands.executeCommand("setContext", "rexample.isSearching", false);
  }
}
