/** What the extension says to the user. Text from documents passes through here, and stays text. */

import { window } from "vscode";

const ZERO_WIDTH_SPACE = "\u200b";
const STATUS_MS = 5000;

/** Keeps `$(name)` from becoming an icon in a label, and `[text](command:…)` from becoming a link in a notification. */
export function inert(text: string): string {
  return text.replace(/([$\]])\(/g, `$1${ZERO_WIDTH_SPACE}(`);
}

export function warn(text: string): void {
  void window.showWarningMessage(inert(/^rexample/i.test(text) ? text : `Rexample: ${text}`));
}

export function mention(text: string): void {
  window.setStatusBarMessage(inert(text), STATUS_MS);
}

/** Runs something that the user asked for, and tells them if it fails. */
export async function reporting(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    warn(error instanceof Error ? error.message : String(error));
  }
}
