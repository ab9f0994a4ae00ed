/** Labels lines of the file on which a regex is tried, and offers repairs of that regex. */

import { Uri, WorkspaceEdit, window, workspace } from "vscode";
import type { TextEditor } from "vscode";
import { fromRange, uriOf } from "./editor";
import { inert, mention } from "./messages";
import * as protocol from "./protocol";
import { withProgress } from "./search";
import type { Server } from "./server";

function formatChangedLines({ gained, lost }: protocol.Repair): string {
  const formatLines = (sign: string, lines: protocol.NumberedLine[]) =>
    lines.map(({ line, text }) => `${sign}${line + 1}: ${text}`);
  return [...formatLines("−", lost), ...formatLines("+", gained)].join("   ");
}

/** Applies `labels` to the trial's target in `editor`, and edits the regex literal if the user picks a repair. */
export async function offerRepairs(server: Server, editor: TextEditor, labels: protocol.RepairLabels): Promise<void> {
  const { uri, version, repairs } = await withProgress(server, (workDoneToken) =>
    server.request(protocol.repair, { uri: uriOf(editor), ...labels, workDoneToken }),
  );
  await server.refresh();
  if (repairs.length === 0) {
    mention("The regex already satisfies every mark");
    return;
  }

  const items = repairs.map((repair) => ({
    label: inert(repair.regex),
    description: repair.summary,
    detail: inert(formatChangedLines(repair)),
    edits: repair.edits,
  }));
  const item = await window.showQuickPick(items, { title: "Rexample: repair the regex" });
  if (!item) return;
  const source = await workspace.openTextDocument(Uri.parse(uri));
  if (source.version !== version) throw new Error("the source file has changed, so the regex was not repaired");
  const edit = new WorkspaceEdit();
  for (const { range, newText } of item.edits) edit.replace(source.uri, fromRange(range), newText);
  if (!(await workspace.applyEdit(edit))) throw new Error("the source file cannot be edited");
}
