// Starts real VS Code, as code-server in Chromium, with the packaged extension in a fresh profile.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export const REPOSITORY = resolve(import.meta.dirname, "../../..");
export const TIMEOUT_MS = Number(process.env.REXAMPLE_TIMEOUT_MS ?? 90_000);

const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.reduceMotion": "on",
  "workbench.tips.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.banner": "never",
  "chat.disableAIFeatures": true,
  "extensions.ignoreRecommendations": true,
  "editor.minimap.enabled": false,
  "editor.cursorBlinking": "solid",
  "files.autoSave": "off",
  "window.menuStyle": "custom",
  // However busy the machine is, a menu has its candidates.
  "rexample.menuTimeoutMs": 0,
};

function required(name) {
  if (!process.env[name]) throw new Error(`${name} is not set: run this through .ci/editors`);
  return process.env[name];
}

export function writeFile(path, text, options) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, options);
}

async function addressOf(server) {
  for await (const line of createInterface({ input: server.stdout })) {
    const [address] = line.match(/http:\/\/127\.0\.0\.1:\d+/) ?? [];
    if (address) return address;
  }
  throw new Error("code-server ended before it listened");
}

/** `files` maps names in the workspace to their text. */
export async function launch({ files, settings = {}, trusted = false, page: pageOptions }) {
  const scratch = mkdtempSync(join(tmpdir(), "rexample-vscode-"));
  const folder = join(scratch, "project");
  let server, browser;

  // code-server leaves children behind, so it gets a process group of its own and the group is ended.
  function endServer() {
    if (server?.exitCode === null && server.signalCode === null) process.kill(-server.pid, "SIGKILL");
  }
  async function close() {
    await browser?.close();
    endServer();
    if (server?.exitCode === null && server.signalCode === null) await once(server, "exit");
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
  process.once("exit", endServer);

  try {
    for (const [name, text] of Object.entries(files)) writeFile(join(folder, name), text);
    writeFile(join(scratch, "data/User/settings.json"), JSON.stringify({ ...QUIET, ...settings }));

    const vsix = join(scratch, "rexample.vsix");
    const packaging = ["run", "--silent", "package", "--", "--server", required("REXAMPLE"), "--out", vsix];
    execFileSync("npm", packaging, { cwd: join(REPOSITORY, "editors/vscode") });

    const node = join(required("CODE_SERVER"), "bin/node");
    const entry = join(required("CODE_SERVER"), "share/code-server/out/node/entry.js");
    const profile = [entry, "--user-data-dir", join(scratch, "data"), "--extensions-dir", join(scratch, "extensions")];
    const env = { ...process.env, EXTENSIONS_GALLERY: "{}" };
    for (const kind of ["CONFIG", "DATA", "STATE", "CACHE"]) env[`XDG_${kind}_HOME`] = join(scratch, kind);
    execFileSync(node, [...profile, "--install-extension", vsix], { env });

    const options = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check"];
    options.push("--disable-proxy", ...(trusted ? ["--disable-workspace-trust"] : []));
    server = spawn(node, [...profile, ...options], { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
    const address = await addressOf(server);
    server.stdout.resume();

    browser = await chromium.launch({ executablePath: required("CHROMIUM"), args: ["--disable-gpu"] });
    const page = await browser.newPage({
      viewport: { width: 1200, height: 800 },
      permissions: ["clipboard-read", "clipboard-write"],
      ...pageOptions,
    });
    page.setDefaultTimeout(TIMEOUT_MS);
    await page.route(
      (url) => url.origin !== address,
      (route) => route.abort(),
    );
    await page.goto(`${address}/?folder=${encodeURIComponent(folder)}`);
    await page.locator(".explorer-item").first().waitFor();
    return { page, folder, close };
  } catch (error) {
    await close();
    throw error;
  }
}
