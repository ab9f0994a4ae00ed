/** The list of a document's examples and counter-examples, which leads to each and can remove it. */

import { Selection, TextEditorRevealType, ThemeIcon, window } from "vscode";
import type { QuickPickItem, Range, TextEditor } from "vscode";
import { fromRange, toRange, uriOf } from "./editor";
import { inert, reporting } from "./messages";
import * as protocol from "./protocol";
import { unmark } from "./search";
import type { Server } from "./server";

interface Item extends QuickPickItem {
  range: Range;
}

const REMOVE = { iconPath: new ThemeIcon("close"), tooltip: "Remove Mark" };

async function itemsOf(server: Server, editor: TextEditor): Promise<Item[]> {
  const marks = await server.request(protocol.marks, { uri: uriOf(editor) });
  return marks.map(({ range, text, wanted }) => ({
    label: `$(${wanted ? "check" : "circle-slash"}) Line ${range.start.line + 1}`,
    description: wanted ? "example" : "counter-example",
    detail: inert(text),
    buttons: [REMOVE],
    range: fromRange(range),
  }));
}

export async function showMarks(server: Server, editor: TextEditor): Promise<void> {
  const items = await itemsOf(server, editor);
  if (items.length === 0) throw new Error("this file has no examples or counter-examples");
  const picker = window.createQuickPick<Item>();
  const reveal = (range: Range) => editor.revealRange(range, TextEditorRevealType.InCenterIfOutsideViewport);

  async function remove({ range }: Item): Promise<void> {
    const ranges = [toRange(range)];
    const isTried = server.trial(editor.document, ["target"]) !== undefined;
    if (isTried) await server.request(protocol.repair, { uri: uriOf(editor), unmarkRanges: ranges });
    if (isTried) await server.refresh();
    if (isTried || (await unmark(server, editor, ranges))) picker.items = await itemsOf(server, editor);
    else picker.hide();
  }

  picker.title = "Rexample: examples and counter-examples";
  picker.placeholder = "Enter goes to the mark.";
  picker.items = items;
  picker.matchOnDetail = true;
  picker.onDidChangeActive(([item]) => item && reveal(item.range));
  picker.onDidTriggerItemButton(({ item }) => reporting(() => remove(item)));
  picker.onDidAccept(() => {
    const start = picker.selectedItems[0]?.range.start;
    if (start) editor.selection = new Selection(start, start);
    picker.hide();
  });
  picker.onDidHide(() => {
    reveal(editor.selection);
    picker.dispose();
  });
  picker.show();
}
