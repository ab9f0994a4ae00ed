/** Repeats an edit in all files: the server computes the changes, and the Refactor Preview shows and applies them. */

import { ProgressLocation, Uri, WorkspaceEdit, window, workspace } from "vscode";
import type { CancellationToken } from "vscode";
import { fromRange } from "./editor";
import { mention, warn } from "./messages";
import * as protocol from "./protocol";
import type { Server } from "./server";

/** How many skipped files the notification names. The output channel lists all of them. */
const MAX_NAMED_FILES = 5;

export async function repeatInWorkspace(server: Server, params: protocol.Repeat): Promise<void> {
  const roots = (workspace.workspaceFolders ?? []).map(({ uri }) => uri.toString());
  if (roots.length === 0) throw new Error("no workspace is open: open a folder first");

  const options = { location: ProgressLocation.Notification, title: "Rexample: finding changes", cancellable: true };
  const prepared = await window.withProgress(options, async (_, token) => {
    try {
      const result = await server.request(protocol.repeatInWorkspace, { ...params, roots }, token);
      if (result.warnings.length > 0) warn(result.warnings.join("; "));
      await reportSkippedFiles(server, result.skipped);
      const edit = await buildWorkspaceEdit(result, token);
      return token.isCancellationRequested ? undefined : edit;
    } catch (error) {
      if (token.isCancellationRequested) return undefined;
      throw error;
    }
  });
  if (!prepared) return;
  if (prepared.size === 0) throw new Error("this edit has no other match in the workspace");
  // VS Code refuses the edit if one of its files changes while the preview is open.
  if (!(await workspace.applyEdit(prepared, { isRefactoring: true }))) mention("No file was changed");
}

/** Throws if VS Code's text of a file differs from the text that the server read. */
async function buildWorkspaceEdit(
  { files, label }: protocol.WorkspaceRepeatResult,
  token: CancellationToken,
): Promise<WorkspaceEdit> {
  const workspaceEdit = new WorkspaceEdit();
  for (const { uri, lines, edits } of files) {
    if (token.isCancellationRequested) break;
    const document = await workspace.openTextDocument(Uri.parse(uri));
    if (!lines.every(({ line, text }) => line < document.lineCount && document.lineAt(line).text === text)) {
      const path = workspace.asRelativePath(document.uri);
      throw new Error(`${path} has changed or is not opened as UTF-8, so nothing was replaced`);
    }
    for (const { range, newText } of edits) {
      workspaceEdit.replace(document.uri, fromRange(range), newText, { label, needsConfirmation: false });
    }
  }
  // An entry that needs confirmation opens the preview, but starts unchecked. So that the changes start checked, that
  // entry is a no-op, which the preview does not list: the creation of a file that exists.
  const existingFile = workspaceEdit.entries().find(([uri]) => uri.scheme === "file")?.[0];
  const marker = existingFile ?? workspace.workspaceFolders?.[0]?.uri;
  if (marker && files.length > 0) {
    workspaceEdit.createFile(marker, { ignoreIfExists: true }, { label, needsConfirmation: true });
  }
  return workspaceEdit;
}

async function reportSkippedFiles(server: Server, files: protocol.SkippedFile[]): Promise<void> {
  if (files.length === 0) return;
  const descriptions = files.map(({ uri, reason }) => `${workspace.asRelativePath(Uri.parse(uri))} (${reason})`);
  const { outputChannel } = await server.connect();
  outputChannel.appendLine(["Skipped files:", ...descriptions].join("\n"));
  const unnamedCount = descriptions.length - MAX_NAMED_FILES;
  const suffix = unnamedCount > 0 ? ` and ${unnamedCount} more, listed in the Rexample output channel` : "";
  warn(`skipped ${descriptions.slice(0, MAX_NAMED_FILES).join(", ")}${suffix}`);
}
