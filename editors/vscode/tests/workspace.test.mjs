// Replace in Workspace. It changes any file that matches, so it has a workspace of its own.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before } from "node:test";
import { launch, writeFile } from "./code-server.mjs";
import { Workbench, becomes, createFlow } from "./workbench.mjs";

const FILES = {
  "authors.txt": "author=Ada Lovelace\nauthor=Alan Turing\n",
  "authors-latin1.txt": Buffer.from("author=Rózsa Péter\n", "latin1"),
  "authors-unopened.txt": "\ufeffauthor=Émilie Châtelet\r\n🚀\r\nauthor=Kurt Gödel\r\n",
  "calls.txt": "x = fetchRow(a)\nreturn [fetchRow(c)]\n",
  "calls-unopened.txt": "y = fetchRow(b)\n",
  "stale.txt": "x = selectNode.a\nreturn [selectNode]\n",
  "stale-unopened.txt": "y = selectNode.b\n",
};

let window, code;

before(async () => {
  window = await launch({ files: FILES });
  code = new Workbench(window);
  // The server records only the edits that follow its start.
  await code.open("authors.txt");
  await code.command("Rexample: Repeat This Edit…");
  await code.notification("has not been edited").waitFor();
});

after(() => window?.close());

const flow = createFlow(() => code);

/** Replaces line 1 of `name` with `text`, and returns the Refactor Preview once it lists `expectedText`. */
async function previewWorkspaceEdit(name, text, expectedText) {
  await code.open(name);
  await code.goTo(1);
  await code.press("Shift+End");
  await code.page.keyboard.insertText(text);
  await code.command("Rexample: Repeat This Edit…");
  await code.quickInput.getByText("Replace in Workspace…").click();
  const preview = code.page.locator(".bulk-edit-panel");
  await preview.locator(".monaco-list-row", { hasText: expectedText }).first().waitFor();
  return preview;
}

function waitUntilSaved() {
  return becomes(() => code.page.locator(".tab.dirty").count(), 0);
}

function readFile(name, encoding = "utf8") {
  return readFileSync(join(code.folder, name), encoding);
}

flow("a workspace edit changes what its preview shows, in unopened files with accents too", async () => {
  const preview = await previewWorkspaceEdit("authors.txt", "author=Lovelace, Ada $1", "authors-unopened.txt");
  await code.notification("authors-latin1.txt (not valid UTF-8)").waitFor();
  assert.equal(readFile("authors-unopened.txt"), FILES["authors-unopened.txt"]);
  await code.command("Notifications: Clear All Notifications");
  await preview.getByRole("button", { name: "Apply" }).click();
  const expected = "\ufeffauthor=Châtelet, Émilie $1\r\n🚀\r\nauthor=Gödel, Kurt $1\r\n";
  await becomes(() => readFile("authors-unopened.txt"), expected);
  await becomes(() => readFile("authors.txt"), "author=Lovelace, Ada $1\nauthor=Turing, Alan $1\n");
  assert.deepEqual(readFile("authors-latin1.txt", null), FILES["authors-latin1.txt"]);
  await waitUntilSaved();
});

flow("a workspace edit does not repeat on the edited line", async () => {
  const preview = await previewWorkspaceEdit("calls.txt", "x = db.fetchRow(a)", "fetchRow(b)");
  await code.command("Notifications: Clear All Notifications");
  await preview.getByRole("button", { name: "Apply" }).click();
  await becomes(() => readFile("calls-unopened.txt"), "y = db.fetchRow(b)\n");
  await becomes(() => readFile("calls.txt"), "x = db.fetchRow(a)\nreturn [db.fetchRow(c)]\n");
  await waitUntilSaved();
});

flow("a workspace edit does not corrupt a file that changes during its preview", async () => {
  const preview = await previewWorkspaceEdit("stale.txt", "x = $.a", "stale-unopened.txt");
  await code.command("Notifications: Clear All Notifications");
  await preview.locator(".monaco-list-row", { hasText: "y = " }).click();
  const newText = "a new first line\ny = selectNode.b\n";
  writeFile(join(code.folder, "stale-unopened.txt"), newText);
  await code.page
    .locator(".monaco-diff-editor .view-line", { hasText: /new.first.line/ })
    .first()
    .waitFor();
  await preview.getByRole("button", { name: "Apply" }).click();
  const dialog = code.page.locator(".monaco-dialog-box", { hasText: "changed in the meantime" });
  await dialog.getByRole("button", { name: "OK" }).click();
  assert.equal(readFile("stale-unopened.txt"), newText);
  await code.command("File: Save All Files");
  await waitUntilSaved();
  assert.equal(readFile("stale-unopened.txt"), newText);
});
