/** The active document's count in the status bar, and the context keys that the menus depend on. */

import { Disposable, StatusBarAlignment, commands, window } from "vscode";
import type { StatusBarItem } from "vscode";
import { inert } from "./messages";
import type { Server } from "./server";

function statusItem(command: string, name: string): StatusBarItem {
  const item = window.createStatusBarItem(command, StatusBarAlignment.Left);
  item.command = command;
  item.name = item.tooltip = name;
  return item;
}

function show(item: StatusBarItem, text: string | undefined): void {
  item.text = text ?? "";
  if (text === undefined) item.hide();
  else item.show();
}

export function showStatus(server: Server): Disposable {
  const summary = statusItem("rexample.showCandidates", "Rexample: Show Candidates");
  const tried = statusItem("rexample.tryOnFile", "Rexample: Try Regex on a File");
  const clear = statusItem("rexample.clear", "Rexample: Clear Examples and Highlights");

  function update(): void {
    const document = window.activeTextEditor?.document;
    const [session, trial] = document ? [server.session(document), server.trial(document)] : [];
    const candidate = session?.candidates[session.chosen];
    show(summary, candidate && `$(regex) ${candidate.summary}`);
    show(tried, trial && `$(beaker) ${inert(trial.summary)}`);
    show(clear, (candidate ?? trial) && "$(clear-all)");
    const context = { hasSession: !!session, hasTrial: !!trial, hasRegex: server.hasRegex };
    for (const [key, value] of Object.entries(context)) {
      void commands.executeCommand("setContext", `rexample.${key}`, value);
    }
  }

  const listeners = [server.onDidChange(update), window.onDidChangeActiveTextEditor(update)];
  return Disposable.from(summary, tried, clear, ...listeners);
}
