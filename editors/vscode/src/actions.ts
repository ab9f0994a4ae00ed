/** Adds to the server's code actions what the protocol cannot say: the other selections, and the picker. */

import { CodeAction, CodeActionKind, CodeActionTriggerKind, commands, window } from "vscode";
import type { Middleware } from "vscode-languageclient";

const INFER = "rexample.inferFromSelection";

function action(command: string, title: string): CodeAction {
  const result = new CodeAction(title, CodeActionKind.Refactor);
  result.command = { command, title };
  return result;
}

export const codeActions: Middleware = {
  provideCodeActions(document, range, context, token, next) {
    const editor = window.activeTextEditor;
    const count = editor?.document === document ? editor.selections.length : 1;
    if (count === 1 || context.triggerKind !== CodeActionTriggerKind.Invoke) {
      return next(document, range, context, token);
    }
    return [
      action(INFER, `Infer regex from ${count} selections`),
      action("rexample.addExample", "Add as regex examples"),
      action("rexample.addCounterExample", "Add as regex counter-examples"),
    ];
  },

  async executeCommand(command, args, next): Promise<unknown> {
    const [argument] = args as ({ kind?: string } | undefined)[];
    const kind = command === "rexample.action" ? argument?.kind : undefined;
    if (kind === "infer") {
      return commands.executeCommand(window.activeTextEditor?.selection.isEmpty ? "rexample.showCandidates" : INFER);
    }
    const result: unknown = await next(command, args);
    return kind === "accept" ? commands.executeCommand("rexample.accepted") : result;
  },
};
