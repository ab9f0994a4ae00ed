/** The sample log of the walkthrough. */

import { Range, Uri, ViewColumn, window, workspace } from "vscode";
import type { ExtensionContext } from "vscode";

/** The number of leading lines of the sample that are selected as the first examples. */
const EXAMPLE_LINE_COUNT = 3;

/** Opens a copy of the sample beside the walkthrough, so that editing it changes no file. */
export async function openSampleLog({ extensionUri }: ExtensionContext): Promise<void> {
  const bytes = await workspace.fs.readFile(Uri.joinPath(extensionUri, "walkthrough/sample.log"));
  const document = await workspace.openTextDocument({ language: "log", content: new TextDecoder().decode(bytes) });
  const selection = new Range(0, 0, EXAMPLE_LINE_COUNT, 0);
  await window.showTextDocument(document, { viewColumn: ViewColumn.Beside, selection });
}
