// Makes the pictures of both editors in docs/images, and the icon. Run it with `.ci/editors BINARY pictures`.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY, launch } from "../tests/code-server.mjs";
import { Workbench, becomes } from "../tests/workbench.mjs";

const NEOVIM_CONFIGURATION = `
vim.opt.runtimepath:append(${JSON.stringify(join(REPOSITORY, "editors/nvim"))})
vim.g.rexample = { serverPath = ${JSON.stringify(process.env.REXAMPLE)} }
vim.o.number, vim.o.wrap, vim.o.termguicolors, vim.o.background = true, false, true, "dark"
`;

const [UNWANTED, FIRST, LAST] = [1546, 1547, 1548];

function picture(name) {
  return { path: join(REPOSITORY, "docs/images", `${name}.png`), animations: "disabled" };
}

async function photographVsCode(code) {
  await code.open("app.log");
  await code.command("View: Toggle Primary Side Bar Visibility");
  await code.press("Control+g");
  await code.quickInput.locator("input").fill(`:${FIRST}`);
  await code.quickInput.getByText(`${FIRST}`).first().waitFor();
  await code.press("Enter", "Shift+ArrowDown", "Shift+End");
  await code.command("Rexample: Add as Example");
  await becomes(() => code.highlighted("example"), [FIRST, LAST]);
  await code.press("ArrowLeft", "ArrowUp");
  await code.command("Rexample: Add as Counter-Example");
  await becomes(() => code.highlighted("counterExample"), [UNWANTED]);
  await code.command("Rexample: Show Candidates");
  await code.candidates();
  await code.page.screenshot(picture("vscode-picker"));
  await code.dismissPicker();

  await code.press("ArrowRight");
  await code.command("Show or Focus Hover");
  await code.editor.locator(".monaco-hover", { hasText: "lines match" }).waitFor();
  await code.page.screenshot(picture("vscode-hover"));
  await code.press("Escape");
}

/** Neovim runs in VS Code's terminal, which saves needing a second way to take pictures. */
async function photographNeovim(code) {
  const screen = code.page.locator(".terminal-editor .xterm-screen");
  await code.command("Terminal: Create New Terminal in Editor Area");
  await screen.getByText("app.log").waitFor();
  await code.page.keyboard.type(`${FIRST}GVj:Rexample add\n`);
  await screen.getByText("lines match").waitFor();
  await code.page.keyboard.type(`:${UNWANTED}Rexample reject\n`);
  await screen.filter({ hasText: new RegExp(`-\\s+${UNWANTED}`) }).waitFor();
  await code.page.keyboard.type(`${UNWANTED - 8}Gzt:Rexample\n`);
  await screen.getByText("Regexes").waitFor();
  await screen.screenshot(picture("neovim-picker"));
}

async function drawIcon(page) {
  await page.setContent(readFileSync("icon.svg", "utf8"));
  await page.locator("svg").screenshot({ path: "icon.png", omitBackground: true, scale: "css" });
}

const window = await launch({
  files: { "app.log": readFileSync(join(REPOSITORY, "fixtures/app.log")), "init.lua": NEOVIM_CONFIGURATION },
  trusted: true,
  page: { viewport: { width: 1100, height: 720 }, deviceScaleFactor: 1.5 },
  settings: {
    "workbench.colorTheme": "Dark Modern",
    "workbench.activityBar.location": "hidden",
    "breadcrumbs.enabled": false,
    "editor.occurrencesHighlight": "off",
    "editor.fontFamily": "DejaVu Sans Mono, monospace",
    "editor.fontSize": 13,
    "terminal.integrated.enableKittyKeyboardProtocol": false,
    "terminal.integrated.fontSize": 12,
    "terminal.integrated.gpuAcceleration": "off",
    "terminal.integrated.defaultProfile.linux": "nvim",
    "terminal.integrated.profiles.linux": {
      nvim: { path: process.env.NEOVIM, args: ["-n", "-i", "NONE", "-u", "init.lua", "app.log"] },
    },
  },
});
try {
  const code = new Workbench(window);
  await photographVsCode(code);
  await photographNeovim(code);
  await drawIcon(await code.page.context().browser().newPage());
} finally {
  await window.close();
}
