// Records, one current regex, marks that outlive their editor, and views that follow their file, with preview tabs.
import assert from "node:assert/strict";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before } from "node:test";
import { REPOSITORY, launch } from "./code-server.mjs";
import { Workbench, becomes, createFlow, waitUntil } from "./workbench.mjs";

const JOBS_LOG = readFileSync(join(REPOSITORY, "fixtures/editors/jobs.log"), "utf8");
const KINDS_LOG = readFileSync(join(REPOSITORY, "fixtures/editors/kinds.log"), "utf8");
const FILES = {
  "hidden.log": KINDS_LOG,
  "hosts.txt":
    "Host: a\r\nPort: 22\r\n\r\n# retired\r\n\r\nHost: b\r\nUser: x\r\nPort: 80\r\n\r\nHost: c\r\nPort: 1\r\n",
  "locked.log": JOBS_LOG,
  "parser.py": "re.compile(r'^user (?P<name>\\w+)')\n",
  "picker.log": JOBS_LOG,
  "preview.log": JOBS_LOG,
  "table.log": JOBS_LOG,
  "tried.log": JOBS_LOG,
};

let window, code;

before(async () => {
  const settings = { "files.readonlyInclude": { "**/locked.log": true } };
  window = await launch({ files: FILES, settings, trusted: true });
  code = new Workbench(window);
});

after(() => window?.close());

const flow = createFlow(() => code);

async function inferFrom(name, first, last) {
  await code.preview(name);
  await code.selectLines(first, last);
  return code.infer();
}

async function assertFindCount(count) {
  await code.command("Rexample: Find Matches in File");
  await code.editor.locator(".matchesCount", { hasText: new RegExp(`of ${count}$`) }).waitFor({ state: "attached" });
  await code.press("Escape");
}

async function listLineNumbers(name) {
  const numbers = await code.page.locator(`.monaco-editor[data-uri$="/${name}"] .line-numbers`).allTextContents();
  return numbers.map(Number).sort((a, b) => a - b);
}

flow("a stanza is a record in the highlights, Find, a correction and the table", async () => {
  assert.equal((await inferFrom("hosts.txt", 1, 2))[0].count, 3);
  await code.dismissPicker();
  await becomes(() => code.highlighted("match"), [6, 7, 8, 10, 11]);
  await code.command("Rexample: Show Table");
  await waitUntil(async () => assert.ok((await code.lines()).includes("6     b     80    x")));
  await code.command("View: Close Editor");
  await code.goTo(7);
  await code.command("Rexample: Add as Counter-Example");
  await becomes(() => code.highlighted("counterExample"), [6, 7, 8]);
  await assertFindCount(2);
});

flow("marks return with a preview tab", async () => {
  await inferFrom("preview.log", 1, 3);
  await code.dismissPicker();
  await code.preview("parser.py");
  await code.page.locator(".tab", { hasText: "preview.log" }).waitFor({ state: "detached" });
  await code.preview("preview.log");
  await becomes(() => code.highlighted("example"), [1, 2, 3]);
});

flow("the picker restores its choice on the question, and a second regex replaces the first", async () => {
  const [best, second] = await inferFrom("picker.log", 1, 3);
  await code.press("ArrowDown");
  await code.status.getByText(`${second.count} of 14 lines`).waitFor();
  await waitUntil(async () => {
    await code.press("ArrowDown");
    assert.match(await code.quickInput.locator(".monaco-list-row.focused").innerText(), /Yes, match/);
  });
  await code.dismissPicker();
  await code.status.getByText(`${best.count} of 14 lines`).waitFor();
  for (const [keys, { regex }] of [
    [["Enter"], best],
    [["ArrowDown", "Enter"], second],
  ]) {
    await code.command("Rexample: Show Candidates");
    await code.candidates();
    await code.press(...keys);
    await becomes(() => code.lines(), JOBS_LOG.split("\n").toSpliced(3, 0, regex));
  }
  await code.save("picker.log");
});

flow("Enter in a read-only file says so, and lists the uses", async () => {
  await inferFrom("locked.log", 1, 3);
  await code.press("Enter");
  await code.notification("read-only").waitFor();
  await code.quickInput.getByText("Insert into Code…").waitFor();
  await code.dismissPicker();
});

flow("Find and Copy take the tried regex, also after a line break before it", async () => {
  await inferFrom("tried.log", 1, 3);
  await code.dismissPicker();
  await code.open("parser.py");
  await code.goTo(1, 16);
  await code.command("Rexample: Try Regex on a File…");
  await code.quickInput.getByText("try the regex on").waitFor();
  await code.quickInput.getByText("tried.log").click();
  await becomes(() => code.highlighted("match"), [6, 10, 12]);
  await code.goTo(1, 12);
  await code.press("Enter");
  await code.save("parser.py");
  await code.command("Rexample: Copy Regex");
  await becomes(() => code.clipboard(), "^user (?P<name>\\w+)");
  await code.page.locator('.monaco-editor[data-uri$="/tried.log"] .view-line').first().click();
  await assertFindCount(3);
  await code.command("View: Close All Editors");
});

flow("a table keeps its regex, follows its file, and says when that is closed", async () => {
  await inferFrom("table.log", 6, 6);
  await code.dismissPicker();
  await code.command("Rexample: Show Table");
  const table = code.page.locator('.monaco-editor[data-uri^="rexample-table:"]');
  await table.getByText("linus").waitFor();
  await code.page.locator('.monaco-editor[data-uri$="/table.log"] .view-line').first().click();
  await code.command("Rexample: Clear Examples and Highlights");
  await becomes(() => code.highlighted("example"), []);
  appendFileSync(join(code.folder, "table.log"), "user ken signed in from 10.0.0.9\n");
  await table.getByText("ken").waitFor();
  await code.preview("preview.log");
  await table.getByText(/table.log\sis\sclosed/).waitFor();
  await code.command("View: Close All Editors");
});

flow("hidden lines follow a truncated log, and return after a restart or a reload", async () => {
  async function hideFirstKind() {
    await code.command("Rexample: Show Kinds of Line");
    const row = code.quickInput.locator(".monaco-list-row", { hasText: "job <number>" });
    await row.hover();
    await row.locator(".codicon-eye-closed.action-label").click();
    await becomes(() => listLineNumbers("hidden.log"), [1, 3, 6, 7, 9]);
    await code.parkMouse();
  }
  const path = join(code.folder, "hidden.log");
  const allLines = [1, 2, 3, 4, 5, 6, 7, 8, 9];
  await code.open("hidden.log");
  await hideFirstKind();
  writeFileSync(path, "");
  await becomes(() => listLineNumbers("hidden.log"), [1]);
  writeFileSync(path, KINDS_LOG + KINDS_LOG);
  await code.quickInput.locator(".monaco-list-row", { hasText: /^8\s+job <number>/ }).waitFor();
  await code.dismissPicker();
  writeFileSync(path, KINDS_LOG);
  await becomes(() => listLineNumbers("hidden.log"), [1, 3, 6, 7, 9]);

  await code.command("Unfold All");
  await code.status.getByText("Hidden lines are unfolded").click();
  await code.status.getByText("4 of 8 lines hidden").waitFor();
  await code.command("Rexample: Restart Server");
  await becomes(() => listLineNumbers("hidden.log"), allLines);
  await hideFirstKind();
  await code.dismissPicker();
  await Promise.all([code.page.waitForEvent("load"), code.command("Developer: Reload Window")]);
  await becomes(() => listLineNumbers("hidden.log"), allLines);
});

flow("the walkthrough opens its sample, whose marks stay when it is saved", async () => {
  await code.command("Welcome: Open Walkthrough...");
  await code.quickInput.getByText("Get Started with Rexample").click();
  await code.page.getByText("Open the Sample Log").click();
  await code.page.locator('.monaco-editor.focused[data-uri^="untitled:"]').waitFor();
  assert.ok((await code.infer())[0].count > 3);
  await code.dismissPicker();
  await code.press("Control+s");
  await code.quickInput.getByText("Save As").waitFor();
  await waitUntil(async () => assert.match(await code.quickInput.locator("input").inputValue(), /^\/.+/));
  await code.quickInput.getByRole("button", { name: "OK" }).click();
  await code.page.locator('.monaco-editor[data-uri$="/project/Untitled-1.log"]').waitFor();
  await becomes(() => code.highlighted("example"), [1, 2, 3]);
});
