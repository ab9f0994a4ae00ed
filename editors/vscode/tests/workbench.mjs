// What a user can do and see in VS Code's window.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { TIMEOUT_MS } from "./code-server.mjs";

const RETRY_MS = 5000;

/** Retries `check` until it stops throwing, and returns what it returned. */
export async function waitUntil(check) {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await pause(50);
    }
  }
}

export function becomes(read, expected) {
  return waitUntil(async () => assert.deepEqual(await read(), expected));
}

/** Returns a `test` function that saves a screenshot of `getWorkbench()` on failure. */
export function createFlow(getWorkbench) {
  return (name, body) =>
    test(name, async () => {
      try {
        await body();
      } catch (error) {
        const path = join(tmpdir(), `rexample-${name.replace(/\W+/g, "-")}.png`);
        await getWorkbench().page.screenshot({ path });
        console.log(`The window at the failure: ${path}`);
        await getWorkbench().press("Escape", "Escape");
        throw error;
      }
    });
}

/** Undoes what the screen does to text. */
function plain(text) {
  return text.replaceAll("\u00a0", " ").replaceAll("\u200b", "");
}

export class Workbench {
  constructor({ page, folder }) {
    this.page = page;
    this.folder = folder;
    this.editor = page.locator(".editor-instance > .monaco-editor");
    this.quickInput = page.locator(".quick-input-widget");
    this.status = page.locator(".statusbar");
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** A resting mouse brings up a tooltip, which would cover the next thing to click. */
  parkMouse() {
    return this.page.mouse.move(0, 0);
  }

  /** Runs a command from the palette. */
  async command(title) {
    const row = this.quickInput.getByText(title, { exact: true }).first();
    // An open palette does not learn of commands that arrive later, so it may have to be opened again.
    await waitUntil(async () => {
      await this.press("F1");
      await this.quickInput.locator("input").fill(`>${title}`, { timeout: RETRY_MS });
      await row.click({ timeout: RETRY_MS, noWaitAfter: true });
    });
    await this.parkMouse();
  }

  /** Opens a file in whichever kind of editor it has. */
  async reveal(name) {
    await this.page.locator(".explorer-item").getByText(name, { exact: true }).dblclick();
    await this.parkMouse();
  }

  /** Opens a file in a preview tab, which the next one replaces, and focuses it. */
  async preview(name) {
    await this.page.locator(".explorer-item").getByText(name, { exact: true }).click();
    await this.page.locator(`.monaco-editor[data-uri$="/${name}"] .view-line`).first().click();
    await this.parkMouse();
  }

  async open(name) {
    await this.reveal(name);
    await this.page.locator(`.editor-instance > .monaco-editor.focused[data-uri$="/${name}"]`).waitFor();
  }

  /** Keys that come just as a picker closes can be lost, so this checks where they led. */
  goTo(line, column = 1) {
    return waitUntil(async () => {
      await this.press("Control+Home", ...Array(line - 1).fill("ArrowDown"), ...Array(column - 1).fill("ArrowRight"));
      await this.status.getByText(`Ln ${line}, Col ${column}`, { exact: true }).waitFor({ timeout: RETRY_MS });
    });
  }

  async selectLines(first, last) {
    await this.goTo(first);
    await this.press(...Array(last - first + 1).fill("Shift+ArrowDown"));
  }

  /** The text of the lines on screen. */
  async lines() {
    const lines = await this.editor
      .locator(".view-line")
      .evaluateAll((rows) => rows.sort((a, b) => a.offsetTop - b.offsetTop).map((row) => row.textContent));
    return lines.map(plain);
  }

  /** Saves the active editor, and returns the file. */
  async save(name) {
    await this.page.locator(".tab.active.dirty").waitFor();
    await this.press("Control+s");
    await this.page.locator(".tab.active:not(.dirty)").waitFor();
    return readFileSync(join(this.folder, name), "utf8");
  }

  /** The numbers of the lines on screen that have the background of `kind`, such as "match". */
  highlighted(kind) {
    return this.editor.locator(".view-overlays .cdr").evaluateAll((marks, kind) => {
      const style = (element) => element.ownerDocument.defaultView.getComputedStyle(element);
      const channels = (colour) => String(colour.match(/\d+/g)?.slice(0, 3));
      return marks
        .filter((mark) => {
          const wanted = style(mark).getPropertyValue(`--vscode-rexample-${kind}Background`);
          return channels(style(mark).backgroundColor) === channels(wanted);
        })
        .map(({ parentElement: row }) => Math.round(row.offsetTop / row.offsetHeight) + 1)
        .sort((a, b) => a - b);
    }, kind);
  }

  /** Waits for the picker, and returns its candidates. */
  async candidates() {
    const rows = this.quickInput.locator(".monaco-list-row").filter({ hasText: /^[\d,]+ .*match/ });
    await rows.first().waitFor();
    const items = await rows.evaluateAll((all) =>
      all.map((row) =>
        [".label-name", ".quick-input-list-label-meta"].map((part) => row.querySelector(part).textContent),
      ),
    );
    return items.map(([summary, regex]) => ({ count: parseInt(summary.replaceAll(",", "")), regex: plain(regex) }));
  }

  async infer() {
    await this.command("Rexample: Infer Regex from Selection");
    return this.candidates();
  }

  async dismissPicker() {
    await this.press("Escape");
    await this.quickInput.waitFor({ state: "hidden" });
  }

  /** Opens the menu of code actions, and accepts the first, which must have `text`. Some entry must have `beside`. */
  async acceptCodeAction(text, beside = text) {
    const row = this.page.locator(".action-widget .monaco-list-row.focused", { hasText: text });
    // VS Code drops this request if its own, which it sends just after a selection, overtakes it.
    await waitUntil(async () => {
      if (!(await row.isVisible())) await this.press("Control+.");
      await row.waitFor({ timeout: RETRY_MS });
    });
    await this.page.locator(".action-widget .monaco-list-row", { hasText: beside }).first().waitFor();
    await this.press("Enter");
  }

  /** The text of the hover at the cursor, once it has `text`. */
  async hover(text) {
    await this.command("Show or Focus Hover");
    const shown = await this.editor.locator(".monaco-hover:visible", { hasText: text }).innerText();
    await this.press("Escape");
    return plain(shown);
  }

  notification(text) {
    return this.page.locator(".notification-list-item").filter({ hasText: text });
  }

  clipboard() {
    return this.page.evaluate("navigator.clipboard.readText()");
  }
}
