// Builds a .vsix with the server inside.
//
//   npm run package -- [--server BINARY] [--target PLATFORM] [--out FILE]
//
// Without --server it builds the server with Cargo. PLATFORM is a name such as linux-x64, darwin-arm64 or win32-x64.
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const extension = resolve(import.meta.dirname, "..");
const repository = resolve(extension, "../..");

function buildServer() {
  const messages = execFileSync(
    "cargo",
    ["build", "--release", "--locked", "--bin", "rexample", "--message-format", "json-render-diagnostics"],
    { cwd: repository, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: Infinity },
  );
  return messages
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).executable)
    .findLast(Boolean);
}

function copyServer(binary, target) {
  const folder = join(extension, "server");
  const copy = join(folder, target.startsWith("win32") ? "rexample.exe" : "rexample");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  copyFileSync(binary, copy);
  chmodSync(copy, 0o755);
}

/** Bundles the extension, with the licences of the packages that end up in it. */
async function bundle() {
  const { metafile } = await build({
    absWorkingDir: extension,
    entryPoints: ["src/extension.ts"],
    outfile: "dist/extension.js",
    bundle: true,
    minify: true,
    metafile: true,
    platform: "node",
    // The Node.js of the oldest VS Code in `engines.vscode`, which runs the extension.
    target: "node20",
    external: ["vscode"],
  });
  const packages = Object.keys(metafile.inputs).flatMap((path) => path.match(/.*node_modules\/[^/]+/) ?? []);
  const notices = [...new Set(packages)].map((path) => {
    const licence = readdirSync(join(extension, path)).find((name) => /^licen[sc]e/i.test(name));
    return `${path.split("/").at(-1)}\n\n${readFileSync(join(extension, path, licence), "utf8")}`;
  });
  writeFileSync(join(extension, "dist/THIRD-PARTY.txt"), notices.join("\n\n"));
}

const { values } = parseArgs({
  options: {
    server: { type: "string" },
    target: { type: "string", default: `${process.platform}-${process.arch}` },
    out: { type: "string" },
  },
});

copyServer(values.server ?? buildServer(), values.target);
copyFileSync(join(repository, "LICENSE"), join(extension, "LICENSE"));
await bundle();
await createVSIX({
  cwd: extension,
  target: values.target,
  packagePath: values.out ?? join(extension, `rexample-${values.target}.vsix`),
  dependencies: false,
  allowMissingRepository: true,
});
