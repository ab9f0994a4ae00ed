// Every flow of the extension, in one window. The workspace is untrusted until the last test.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before } from "node:test";
import { REPOSITORY, launch, writeFile } from "./code-server.mjs";
import { Workbench, becomes, createFlow, waitUntil } from "./workbench.mjs";

const JOBS_LOG = readFileSync(join(REPOSITORY, "fixtures/editors/jobs.log"), "utf8");
const JOBS = JOBS_LOG.split("\n");
const EMOJI = ["🚀 job → 10.0.4.17", "🚀 job → 192.168.7.201", "nothing here", "🚀 job → 172.16.30.5", ""];
const ODD = " $(zap) ${1:a} $1 [x](command:workbench.action.closeAllEditors) <b>`c`";
const PARSER = ["import re", "pattern = re.compile()", `print(list(pattern.match("${JOBS[4]}").groups()))`, ""];

const KINDS_LOG = readFileSync(join(REPOSITORY, "fixtures/editors/kinds.log"), "utf8");
const CELL = { cell_type: "code", metadata: {}, outputs: [], execution_count: null, source: JOBS_LOG };

/** Each test has files of its own, so that none depends on another's session. */
const FILES = {
  ".vscode/settings.json": JSON.stringify({ "rexample.serverPath": "./own-server" }),
  "accept.log": JOBS_LOG,
  "actions.log": JOBS_LOG,
  "call.py": "f(\n    job_17,\n    job_203,\n)\nre.compile(r'old')\n",
  "cells.ipynb": JSON.stringify({ nbformat: 4, nbformat_minor: 2, metadata: {}, cells: [CELL] }),
  "corrections.log": JOBS_LOG,
  "fields.log": JOBS_LOG,
  "growing.log": JOBS_LOG,
  "kinds.log": KINDS_LOG,
  "moves.log": JOBS_LOG,
  "style.css": "a {\n  colr: red;\n  margin: 0;\n}\n",
  "tried.log": "job 17 done\njob 4 died\nidle\n",
  "tried.py": "re.compile(r'job 1')\n",
  "crowded.log": Array.from({ length: 6000 }, (_, index) => `job ${(index * 37) % 1000} done\n`).join(""),
  "emoji.log": EMOJI.join("\r\n"),
  "fragments.log": EMOJI.join("\r\n"),
  "huge.txt": `${"x".repeat(1023)}\n`.repeat(51 * 1024),
  "no-extension": JOBS_LOG,
  "odd.log": JOBS_LOG.replaceAll("\n", () => `${ODD}\n`),
  "parser.py": PARSER.join("\n"),
  "question.log": JOBS_LOG,
  "refine.log": JOBS_LOG,
  "repeat.txt": "Ada Lovelace\r\nAlan Turing\r\nNew York 🚀\r\nGrace Hopper\r\n",
  "repaired.log": "job 17 done\njob 4 died\nidle\n",
  "repaired.py": "re.compile(r'^job (\\d+) done$')\n",
  "settings.log": JOBS_LOG,
  "uses.log": "GET /a/1 (ok)\r\nGET /a/22 (ok)\r\nget /a/3 (OK)\r\nGET /a/4 (ok)\r\n",
  "uses.old": "GET /a/5 (ok)\n",
};

let window, code;

before(async () => {
  window = await launch({ files: FILES, settings: { "workbench.editorLargeFileConfirmation": 100 } });
  code = new Workbench(window);
  const script = `#!/bin/sh\necho $$ > own-server.pid\nexec '${process.env.REXAMPLE}' "$@"\n`;
  writeFile(join(code.folder, "own-server"), script, { mode: 0o755 });
});

after(() => window?.close());

const flow = createFlow(() => code);

/** The new text that is drawn after each place of a repeated edit. */
function previewed() {
  return code.editor.locator(".view-line span span").evaluateAll((spans) =>
    spans
      .map((span) => span.ownerDocument.defaultView.getComputedStyle(span, "::after").content)
      .filter((content) => content.startsWith('"'))
      .map((content) => JSON.parse(content).replaceAll("\u00a0", " "))
      .sort(),
  );
}

flow("an edit is repeated: shown first, a place is skipped, and one undo takes it back", async () => {
  await code.open("repeat.txt");
  await code.command("Rexample: Repeat This Edit…");
  await code.notification("has not been edited").waitFor();
  await code.goTo(1);
  await code.press("Shift+End");
  await code.page.keyboard.insertText("Lovelace, A.");
  await code.acceptCodeAction("Repeat this edit in");
  const row = (text) => code.quickInput.locator(".monaco-list-row", { hasText: text });
  await row("Change 3 other places").waitFor();
  await waitUntil(async () => assert.ok((await previewed()).includes("Hopper, G.")));
  await row("line 3").click();
  await row("line 3, skipped").waitFor();
  await row("Change 2 other places").click();
  await becomes(() => code.lines(), ["Lovelace, A.", "Turing, A.", "New York 🚀", "Hopper, G.", ""]);
  await becomes(previewed, []);
  assert.equal(await code.save("repeat.txt"), "Lovelace, A.\r\nTuring, A.\r\nNew York 🚀\r\nHopper, G.\r\n");
  await code.press("Control+z");
  await becomes(() => code.lines(), ["Lovelace, A.", "Alan Turing", "New York 🚀", "Grace Hopper", ""]);
});

async function inferFrom(file, first, last) {
  await code.open(file);
  await code.selectLines(first, last);
  return code.infer();
}

function configure(settings) {
  const text = JSON.stringify({ "rexample.serverPath": "./own-server", ...settings });
  writeFile(join(code.folder, ".vscode/settings.json"), text);
}

async function highlightCount() {
  return (await code.highlighted("match")).length + (await code.highlighted("example")).length;
}

flow("named fields have their colours, and a row of their table leads to its line", async () => {
  async function name(column, length, given) {
    await code.goTo(6, column);
    await code.press(...Array(length).fill("Shift+ArrowRight"));
    await code.command("Rexample: Name Selection as a Field…");
    await code.quickInput.getByPlaceholder("such as user").fill(given);
    await code.press("Enter");
  }
  await code.open("fields.log");
  await name(6, 3, "user");
  await becomes(() => code.highlighted("group1"), [6, 10, 12]);
  await name(25, 9, "address");
  await becomes(() => code.highlighted("group2"), [6, 10, 12]);
  assert.match(await code.hover("Values"), /user\s+ada\s+grace\s+linus/);

  await code.command("Rexample: Show Candidates");
  await code.quickInput.getByLabel("Show Table").click();
  await code.page.locator('.monaco-editor.focused[data-uri^="rexample-table:"]').waitFor();
  await waitUntil(async () => assert.ok((await code.lines()).includes("10    grace  192.168.7.201")));
  await code.goTo(3);
  await code.press("Enter");
  await code.page.locator('.monaco-editor.focused[data-uri$="/fields.log"]').waitFor();
  await code.status.getByText("Ln 10, Col 1", { exact: true }).waitFor();
  await code.press("Control+Shift+K");
  await waitUntil(async () => assert.ok((await code.lines()).includes("11    linus  172.16.30.5")));
  await code.save("fields.log");
  await code.command("View: Close Editors in Other Groups");
});

flow("the highlights follow the picker, Enter inserts, and one undo takes it back", async () => {
  const candidates = await inferFrom("no-extension", 1, 3);
  await becomes(() => code.highlighted("example"), [1, 2, 3]);
  assert.notEqual(candidates[0].count, candidates.at(-1).count, "the candidates must differ");
  for (const [index, { count }] of candidates.entries()) {
    if (index > 0) await code.press("ArrowDown");
    await becomes(highlightCount, count);
    await code.status.getByText(`${count} of 14 lines`).waitFor();
  }
  await code.press("Enter");
  await becomes(() => code.lines(), JOBS.toSpliced(3, 0, candidates.at(-1).regex));
  await code.press("Control+z");
  await becomes(() => code.lines(), JOBS);
});

flow("a file with CRLF and emoji keeps both", async () => {
  const [best] = await inferFrom("emoji.log", 1, 2);
  await becomes(() => code.highlighted("match"), [4]);
  await code.press("Enter");
  assert.equal(await code.save("emoji.log"), EMOJI.toSpliced(2, 0, best.regex).join("\r\n"));
});

flow("several cursors give fragments, and all matches can be selected", async () => {
  await code.open("fragments.log");
  await code.goTo(1, 9);
  await code.command("Add Cursor Below");
  await code.status.getByText("2 selections").waitFor();
  await code.press("Shift+End");
  await code.acceptCodeAction("Infer regex from 2 selections");
  await code.candidates();
  await code.dismissPicker();
  await code.command("Rexample: Select All Matches");
  await code.status.getByText("3 selections").waitFor();
  await code.press("x");
  assert.equal(await code.save("fragments.log"), EMOJI.join("\r\n").replace(/[\d.]+/g, "x"));
});

flow("an unsaved editor works, from the context menu", async () => {
  await code.command("File: New Untitled Text File");
  await code.page.locator('.monaco-editor.focused[data-uri^="untitled:"]').waitFor();
  await code.page.keyboard.insertText(JOBS_LOG);
  await becomes(() => code.lines(), JOBS);
  await code.selectLines(1, 3);
  await code.press("Shift+F10");
  await code.page.getByRole("menuitem", { name: "Rexample" }).hover();
  await code.page.getByRole("menuitem", { name: "Infer Regex from Selection" }).hover();
  await code.press("Enter");
  await code.candidates();
  await becomes(() => code.highlighted("example"), [1, 2, 3]);
  await code.dismissPicker();
});

flow("marking a line moves the highlights, edits move them too, and Clear removes them", async () => {
  await inferFrom("refine.log", 1, 3);
  await code.dismissPicker();
  await code.goTo(7);
  await code.command("Rexample: Add as Example");
  await becomes(() => code.highlighted("example"), [1, 2, 3, 7]);
  await code.goTo(13);
  await code.command("Rexample: Add as Counter-Example");
  await becomes(() => code.highlighted("counterExample"), [13]);
  await code.goTo(1);
  await code.page.keyboard.insertText("job 1 done in 2 ms on alpha\n");
  await becomes(() => code.highlighted("example"), [2, 3, 4, 8]);
  await waitUntil(async () => assert.ok((await code.highlighted("match")).includes(1)));
  await code.command("Rexample: Clear Examples and Highlights");
  await becomes(highlightCount, 0);
});

flow("matches past those that the ruler takes are highlighted as they come on screen", async () => {
  await inferFrom("crowded.log", 1, 4);
  await code.dismissPicker();
  await code.goTo(1);
  await code.press("Control+End");
  await waitUntil(async () => assert.ok((await code.highlighted("match")).includes(6000)));
});

for (const [answer, kind] of [
  [/Yes, match line (\d+)/, "example"],
  [/No, leave out line (\d+)/, "counterExample"],
]) {
  flow(`answering the question marks its line as ${kind}`, async () => {
    await inferFrom("question.log", 1, 3);
    const row = code.quickInput.getByText(answer);
    const line = Number((await row.textContent()).match(answer)[1]);
    await row.click();
    await waitUntil(async () => assert.ok((await code.highlighted(kind)).includes(line)));
    await code.dismissPicker();
  });
}

// Not among the first: while VS Code is still starting, it keeps discarding the code actions that it has.
flow("a code action inserts the regex, and hover shows what it matches", async () => {
  await code.open("actions.log");
  await code.selectLines(1, 3);
  await code.acceptCodeAction("of 14 lines");
  await waitUntil(async () => assert.match((await code.lines())[3], /^\^job /));
  await waitUntil(async () => assert.ok((await code.highlighted("match")).includes(6)));
  const accepted = (await code.lines())[3];
  await code.press("Control+Home", "Shift+ArrowDown", "Shift+ArrowDown", "Shift+ArrowDown", "Shift+End");
  assert.ok((await code.hover(/\d+ of 15 lines match/)).includes(accepted));
  await code.goTo(1, 3);
  assert.ok((await code.hover(/\d+ of 15 lines match/)).includes(accepted));
});

flow("after accepting, a mark refines the regex as if it had not been inserted", async () => {
  const refined = [];
  for (const [key, line] of [
    ["Escape", 7],
    ["Enter", 8],
  ]) {
    await inferFrom("accept.log", 1, 3);
    await code.press(key);
    await becomes(async () => (await code.lines())[line - 1], JOBS[6]);
    await code.goTo(line);
    await code.command("Rexample: Add as Example");
    await becomes(() => code.highlighted("example"), [1, 2, 3, line]);
    await code.command("Rexample: Show Candidates");
    refined.push((await code.candidates())[0]);
    await code.dismissPicker();
  }
  assert.deepEqual(refined[1], refined[0]);
});

flow("of three corrections one is undone, and the list of marks leads to another and removes it", async () => {
  await inferFrom("corrections.log", 1, 3);
  await code.dismissPicker();
  for (const [line, command, kind] of [
    [7, "Add as Example", "example"],
    [13, "Add as Counter-Example", "counterExample"],
    [4, "Add as Example", "example"],
  ]) {
    await code.goTo(line);
    await code.command(`Rexample: ${command}`);
    await waitUntil(async () => assert.ok((await code.highlighted(kind)).includes(line)));
  }
  await code.command("Rexample: Undo Last Mark");
  await becomes(() => code.highlighted("example"), [1, 2, 3, 7]);
  await code.command("Rexample: Show Marks");
  await code.quickInput.getByText("Line 13").click();
  await code.status.getByText("Ln 13, Col 1").waitFor();
  await code.command("Rexample: Remove Mark");
  await becomes(() => code.highlighted("counterExample"), []);
});

flow("marks outlive deleting, moving and a change of language", async () => {
  const [best] = await inferFrom("moves.log", 1, 3);
  await code.dismissPicker();
  await code.selectLines(1, 3);
  await code.press("Delete");
  await code.status.getByText(`${best.count - 3} of 11 lines`).waitFor();
  await code.press("Control+z");
  await becomes(() => code.highlighted("example"), [1, 2, 3]);
  await code.goTo(4);
  await code.press("Alt+ArrowUp", "Alt+ArrowUp");
  await becomes(() => code.highlighted("example"), [1, 3, 4]);
  await code.goTo(5);
  await code.press("ArrowUp", "Alt+ArrowDown");
  await becomes(() => code.highlighted("example"), [1, 3, 5]);
  await code.command("Change Language Mode");
  await code.quickInput.getByPlaceholder("Select Language Mode").fill("Markdown");
  await code.quickInput.getByText("(markdown)").click();
  await code.status.getByText("Markdown").waitFor();
  await code.goTo(7);
  await code.command("Rexample: Add as Example");
  await becomes(() => code.highlighted("example"), [1, 3, 5, 7]);
});

flow("the picker and the status bar count a log that grows", async () => {
  const [best] = await inferFrom("growing.log", 1, 3);
  appendFileSync(join(code.folder, "growing.log"), `${JOBS[0]}\n${JOBS[1]}\n`);
  for (const place of [code.quickInput, code.status]) {
    await place.getByText(`${best.count + 2} of 16 lines`).waitFor();
  }
  await code.dismissPicker();
});

flow("in source code accepting leads to the uses and edits nothing, and inserting replaces a selection", async () => {
  await code.open("call.py");
  await code.goTo(2, 5);
  await code.press("Control+d");
  await code.acceptCodeAction("match");
  await code.quickInput.getByText("Copy", { exact: true }).click();
  await code.status.getByText("Copied the regex").waitFor();
  await code.goTo(5, 14);
  await code.press("Control+d");
  await code.command("Rexample: Insert Last Regex");
  assert.equal(await code.save("call.py"), FILES["call.py"].replace("old", await code.clipboard()));
});

flow("a regex in source code is tried on a file, which follows as it is edited", async () => {
  await code.open("tried.py");
  await code.goTo(1, 18);
  await code.command("Rexample: Try Regex on a File…");
  await code.quickInput.getByText("try the regex on").waitFor();
  await code.quickInput.locator("input").fill("tried.log");
  await code.quickInput.getByText("tried.log").click();
  await becomes(() => code.highlighted("match"), [1]);
  await code.press("Delete");
  await code.page.keyboard.insertText("\\d+ d");
  await becomes(() => code.highlighted("match"), [1, 2]);
  await code.status.getByText("2 of 3 lines match").waitFor();
  await code.command("Rexample: Clear Examples and Highlights");
  await becomes(() => code.highlighted("match"), []);
  await code.command("View: Close Editors in Other Groups");
});

flow("an example repairs the tried regex in place, and one undo reverts the repair", async () => {
  await code.open("repaired.py");
  await code.goTo(1, 15);
  await code.command("Rexample: Try Regex on a File…");
  await code.quickInput.getByText("try the regex on").waitFor();
  await code.quickInput.locator("input").fill("repaired.log");
  await code.quickInput.getByText("repaired.log").click();
  await becomes(() => code.highlighted("match"), [1]);
  const getLine = (name, index) => code.page.locator(`.monaco-editor[data-uri$="/${name}"] .view-line`).nth(index);
  await getLine("repaired.log", 1).click();
  await code.command("Rexample: Add as Example");
  await code.quickInput.getByText("gains 1 line, loses 0").first().click();
  await code.status.getByText("2 of 3 lines match").waitFor();
  await getLine("repaired.py", 0).click();
  await code.press("Control+z");
  await code.status.getByText("1 of 3 lines match").waitFor();
  await code.command("Rexample: Clear Examples and Highlights");
  await code.command("View: Close Editors in Other Groups");
});

flow("the kinds of line are listed, highlighted, hidden and shown again", async () => {
  const rows = code.quickInput.locator(".monaco-list-row");
  const misses = rows.filter({ hasText: "cache miss" });
  const shown = async () =>
    (await code.editor.locator(".line-numbers").allTextContents()).map(Number).sort((a, b) => a - b);
  async function use(title) {
    await misses.waitFor();
    await code.press("Shift+Enter");
    await rows.getByText(title, { exact: true }).click();
    await code.parkMouse();
  }
  await code.open("kinds.log");
  await code.command("Rexample: Show Kinds of Line");
  await rows.filter({ hasText: /^4\s+job <number> done in <number> ms/ }).waitFor();
  await becomes(() => code.highlighted("match"), [2, 4, 5, 8]);
  await use("Hide It");
  await becomes(shown, [1, 3, 6, 7, 9]);
  await misses.hover();
  await misses.locator(".codicon-eye-closed.action-label").click();
  await becomes(shown, [1, 6, 9]);
  await code.status.getByText("6 of 8 lines hidden").waitFor();
  await code.dismissPicker();
  await code.command("Rexample: Undo Hiding");
  await becomes(shown, [1, 3, 6, 7, 9]);

  appendFileSync(join(window.folder, "kinds.log"), "10:00:08 INFO job 6 done in 1 ms\n10:00:09 WARN fan is slow\n");
  await becomes(shown, [1, 3, 6, 7, 10, 11]);
  await code.command("Rexample: Show All Lines");
  await becomes(async () => (await shown()).length, 11);
  assert.equal(await code.page.locator(".tab.active.dirty").count(), 0);

  await code.command("Rexample: Show Kinds of Line");
  await becomes(() => code.highlighted("match"), [2, 4, 5, 8, 9]);
  await code.press("ArrowDown");
  await becomes(() => code.highlighted("match"), [3, 7]);
  await use("Infer Its Regex");
  assert.equal((await code.candidates())[0].count, 2);
  await code.dismissPicker();
  await code.command("Rexample: Show Kinds of Line");
  await use("Go to Its Lines");
  await becomes(() => code.page.locator(".peekview-widget .referenceMatch").count(), 5);
  await code.press("Escape");
});

flow("a notebook cell works", async () => {
  // Until the extensions are running, VS Code opens a notebook as text.
  await inferFrom("question.log", 1, 3);
  await code.dismissPicker();
  await code.reveal("cells.ipynb");
  await code.page.locator(".notebookOverlay .view-line").first().click();
  await code.press("Control+Home", "Shift+ArrowDown", "Shift+ArrowDown", "Shift+End");
  assert.ok((await code.infer())[0].count > 3);
  await code.dismissPicker();
  await code.command("View: Close Editor");
});

flow("the Output panel works, and Enter there leads to the uses", async () => {
  await code.command("Output: Show Output Channels...");
  await code.quickInput.getByText("Extension Host (Remote)").first().click();
  await code.page.locator(".output-view .monaco-editor").first().click();
  await code.press("Control+Home", "Shift+End");
  const [best] = await code.infer();
  await code.press("Enter");
  await code.quickInput.getByText("Copy", { exact: true }).click();
  await becomes(() => code.clipboard(), best.regex);
  await code.command("View: Toggle Panel Visibility");
});

flow("the regex can be copied, and found in the file and the workspace", async () => {
  const [best] = await inferFrom("uses.log", 1, 2);
  await code.quickInput.getByRole("button", { name: "Copy" }).click();
  await becomes(() => code.clipboard(), best.regex);
  await code.command("Rexample: Show Candidates");
  await code.candidates();
  await code.press("Shift+Enter");
  await code.quickInput.getByText("Find in File").click();
  for (const name of ["Use Regular Expression", "Match Case"]) {
    await code.editor.getByRole("checkbox", { name, checked: true }).waitFor();
  }
  await code.editor.locator(".matchesCount", { hasText: `of ${best.count}` }).waitFor();
  await code.press("Escape");
  await code.command("Rexample: Use Regex…");
  await code.quickInput.getByText("Replace in File").click();
  await code.editor.getByRole("textbox", { name: "Replace" }).waitFor();
  assert.match(await code.editor.getByRole("textbox", { name: "Find" }).inputValue(), /\(\?<\w+>/);
  await code.editor.locator(".matchesCount", { hasText: `of ${best.count}` }).waitFor();
  await code.press("Escape");
  await code.command("Rexample: Find Matches in Workspace");
  await code.page
    .getByText(`${best.count + 1} results in 2 files`)
    .first()
    .waitFor();
  await code.command("View: Show Explorer");
});

flow("the last regex goes into Python as a literal, with or without captures", async () => {
  await inferFrom("question.log", 1, 3);
  await code.dismissPicker();
  await code.open("parser.py");
  for (const [command, groups] of [
    ["Insert Last Regex", /^\[\]/],
    ["Insert Last Regex with Named Captures", /^\['52', '77'/],
  ]) {
    await code.goTo(2);
    await code.press("End", "ArrowLeft");
    await code.command(`Rexample: ${command}`);
    assert.match(execFileSync("python3", ["-"], { input: await code.save("parser.py"), encoding: "utf8" }), groups);
    await code.press("Control+z");
    assert.equal(await code.save("parser.py"), PARSER.join("\n"));
  }
});

flow("icons, snippets, links and HTML in the text stay text", async () => {
  const [best] = await inferFrom("odd.log", 1, 3);
  await code.quickInput
    .getByText(/ \$.?\(zap\) /)
    .first()
    .waitFor();
  assert.equal(await code.quickInput.locator(".codicon-zap, a[href^=command]").count(), 0);
  await code.press("Enter");
  assert.equal((await code.save("odd.log")).split("\n")[3], best.regex);
  await code.goTo(1, 3);
  await code.command("Show or Focus Hover");
  const hover = code.editor.locator(".monaco-hover", { hasText: "lines match" });
  await hover.filter({ hasText: "$(zap) ${1:a}" }).waitFor();
  assert.equal(await hover.locator(".rendered-markdown :is(a, b, .codicon-zap)").count(), 0);
  await code.press("Escape");
});

flow("settings apply at once, a bad one is named, and a cancelled search keeps its best", async () => {
  await code.open("settings.log");
  configure({ "rexample.algorithm": "chars", "rexample.timeoutMs": 600_000, "rexample.flavor": "[a](command:b)" });
  await code.notification("flavor").waitFor();
  assert.equal(await code.notification("flavor").locator(".notification-list-item-message a").count(), 0);
  await code.press("Control+a");
  await code.command("Rexample: Infer Regex from Selection");
  await code.notification("searching").getByRole("button", { name: "Cancel" }).click();
  await code.quickInput.getByText("best regexes so far").waitFor();
  assert.equal((await code.candidates())[0].count, 14);
  await code.dismissPicker();

  await code.command("Rexample: Infer Regex from Selection");
  await code.notification("searching").waitFor();
  await code.open("uses.old");
  await code.notification("searching").getByRole("button", { name: "Cancel" }).click();
  await code.status.getByText("has a regex for settings.log").waitFor();
  assert.equal(await code.quickInput.isVisible(), false);
  configure({ "rexample.alpha": 7 });
  await code.notification("alpha").waitFor();
});

flow("beside another language server we show nothing unasked, and its fixes do not wait for us", async () => {
  // The complaint about alpha shows that the settings have arrived.
  configure({
    "rexample.algorithm": "chars",
    "rexample.timeoutMs": 600_000,
    "rexample.menuTimeoutMs": 200,
    "rexample.alpha": 8,
  });
  await code.notification("not 8").waitFor();
  await code.open("style.css");
  await code.editor.locator(".squiggly-warning").waitFor();
  async function selectUpToTheFault() {
    await code.goTo(4);
    await code.press("Shift+ArrowUp", "Shift+ArrowUp", "Shift+ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight");
  }
  await selectUpToTheFault();
  assert.doesNotMatch(await code.hover("Unknown property"), /match/);
  await selectUpToTheFault();
  await code.acceptCodeAction("Rename to 'color'", /Search longer|Infer regex/);
  assert.match(await code.save("style.css"), /color: red/);
  configure({ "rexample.alpha": 9 });
  await code.notification("not 9").waitFor();
});

flow("a file that VS Code hides from extensions gets a message that says so", async () => {
  await code.open("huge.txt");
  await code.command("Rexample: Infer Regex from Selection");
  await code.notification("over 50 MB").waitFor();
  await code.command("View: Close Editor");
});

flow("a workspace chooses the server only once it is trusted, and a server that ends comes back", async () => {
  const pidFile = join(code.folder, "own-server.pid");
  const pid = () => parseInt(readFileSync(pidFile, "utf8")) || assert.fail("no process id yet");
  await inferFrom("question.log", 1, 3);
  await code.dismissPicker();
  assert.equal(existsSync(pidFile), false);
  await code.command("Workspaces: Manage Workspace Trust");
  await code.page
    .getByRole("button", { name: /^Trust/ })
    .first()
    .click();
  await waitUntil(pid);
  await code.page.locator(".monaco-modal-editor-block .codicon-close:visible").first().click();
  await inferFrom("question.log", 1, 3);
  await code.dismissPicker();

  const first = pid();
  process.kill(first, "SIGKILL");
  await waitUntil(() => assert.notEqual(pid(), first));
  await becomes(highlightCount, 0);
  await inferFrom("question.log", 1, 2);
  await becomes(() => code.highlighted("example"), [1, 2]);
  await code.dismissPicker();

  configure({ "rexample.serverPath": "./no-such-server" });
  await code.notification("rexample.serverPath").waitFor();
});
