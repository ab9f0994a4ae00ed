/** Runs the language server, and keeps track of the sessions and the trial that it has. */

import { homedir } from "node:os";
import { EventEmitter, Uri, window, workspace } from "vscode";
import type { CancellationToken, ExtensionContext, TextDocument } from "vscode";
import { LanguageClient, RevealOutputChannelOn, ShowMessageNotification, State } from "vscode-languageclient/node";
import type { Executable, Middleware, RequestParam, RequestType, StaticFeature } from "vscode-languageclient/node";
import { warn } from "./messages";
import * as protocol from "./protocol";

export const SCHEMES = ["file", "untitled", "vscode-notebook-cell", "output"];

function settings(): unknown {
  return workspace.getConfiguration().get("rexample");
}

/** The server may spell a URI otherwise than VS Code does. */
function keyOf(uri: string): string {
  return Uri.parse(uri).toString();
}

const pluginCapability: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { rexample: true };
  },
  getState: () => ({ kind: "static" }),
  initialize() {},
  clear() {},
};

/** Leaves errors to the command that met them, which can say what to do. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export class Server {
  private client: Promise<LanguageClient> | undefined;
  private readonly sessions = new Map<string, protocol.Session>();
  private tried: protocol.Trial | null = null;
  private readonly changed = new EventEmitter<void>();
  private readonly announced = new EventEmitter<void>();
  private readonly stopped = new EventEmitter<void>();
  /** The server has exited, and its state is lost. */
  readonly onDidStop = this.stopped.event;
  /** A session or the trial is new, gone, or has been read again. */
  readonly onDidChange = this.changed.event;
  /** The server has a new session, whose counts may be from before the latest edits. */
  readonly onDidAnnounce = this.announced.event;
  /** Whether there is a last regex. It outlives its session. */
  hasRegex = false;

  constructor(
    private readonly context: ExtensionContext,
    private readonly middleware: Middleware,
  ) {}

  /** The running client. It starts the server if need be. */
  async connect(): Promise<LanguageClient> {
    const attempt = (this.client ??= this.start());
    try {
      const client = await attempt;
      // The client stops restarting a server that keeps ending, but the user may still ask.
      await client.start();
      return client;
    } catch (error) {
      if (this.client === attempt) this.client = undefined;
      throw error;
    }
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.connect();
  }

  async reconfigure(): Promise<void> {
    const client = await this.connect();
    await client.sendNotification("workspace/didChangeConfiguration", { settings: { rexample: settings() } });
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.then((running) => running.dispose()).catch(() => undefined);
  }

  async request<Params, Result>(
    type: RequestType<Params, Result, void>,
    params: NoInfer<RequestParam<Params>>,
    token?: CancellationToken,
  ): Promise<Result> {
    return (await this.connect()).sendRequest(type, params, token);
  }

  get hasViews(): boolean {
    return this.sessions.size > 0 || this.tried !== null;
  }

  /** The document's session when it was last read, unless a regex is being tried on it. */
  session(document: TextDocument): protocol.Session | undefined {
    return this.trial(document, ["target"]) ? undefined : this.sessions.get(document.uri.toString());
  }

  /** The trial, if this is the document of its regex (`uri`) or the one that it is tried on (`target`). */
  trial(document: TextDocument, roles: ("uri" | "target")[] = ["uri", "target"]): protocol.Trial | undefined {
    const trial = this.tried;
    return trial && roles.some((role) => keyOf(trial[role]) === document.uri.toString()) ? trial : undefined;
  }

  /** Reads the trial and the sessions on screen again. */
  async refresh(): Promise<void> {
    this.tried = await this.request(protocol.trial, {});
    for (const { document } of window.visibleTextEditors) {
      const known = this.session(document);
      const session = known && (await this.request(protocol.session, { uri: known.uri }));
      // An announcement that came meanwhile is newer.
      if (session && this.session(document) === known) this.sessions.set(keyOf(session.uri), session);
    }
    this.changed.fire();
  }

  /** Forgets what there was in a document that has been closed. */
  forget(document: TextDocument): void {
    if (this.trial(document)) this.tried = null;
    this.sessions.delete(document.uri.toString());
    this.changed.fire();
  }

  private async start(): Promise<LanguageClient> {
    // VS Code withholds the workspace's value of this setting until the workspace is trusted.
    const configured = workspace.getConfiguration("rexample").get<unknown>("serverPath") || undefined;
    if (configured !== undefined && typeof configured !== "string") {
      throw new Error("the setting rexample.serverPath must be a string");
    }
    const client = new QuietClient("rexample", "Rexample", this.executable(configured), {
      documentSelector: SCHEMES.map((scheme) => ({ scheme })),
      initializationOptions: settings,
      initializationFailedHandler: () => false,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      middleware: this.middleware,
    });
    client.registerFeature(pluginCapability);
    this.listen(client);
    try {
      await client.start();
      return client;
    } catch {
      client.outputChannel.dispose();
      throw new Error(
        configured
          ? `cannot run ${configured}: check the setting rexample.serverPath`
          : "the server inside the extension does not run here: install rexample and set rexample.serverPath",
      );
    }
  }

  private executable(configured: string | undefined): Executable {
    const bundled = this.context.asAbsolutePath(`server/rexample${process.platform === "win32" ? ".exe" : ""}`);
    // A relative path must not find a program in a workspace that is not trusted.
    const folder = workspace.isTrusted ? workspace.workspaceFolders?.[0]?.uri : undefined;
    return {
      command: configured?.replace(/^~(?=[/\\])/, homedir) ?? bundled,
      args: ["lsp"],
      options: { cwd: folder?.scheme === "file" ? folder.fsPath : this.context.extensionPath },
    };
  }

  private listen(client: LanguageClient): void {
    client.onNotification(ShowMessageNotification.type, ({ message }) => warn(message));
    client.onNotification(protocol.didChangeSession, ({ uri, session }) => {
      const key = keyOf(uri);
      if (session) this.sessions.set(key, session);
      else this.sessions.delete(key);
      if (session && this.tried && keyOf(this.tried.target) === key) this.tried = null;
      this.hasRegex ||= session !== null;
      this.changed.fire();
      this.announced.fire();
    });
    client.onDidChangeState(({ newState }) => {
      if (newState !== State.Stopped) return;
      this.sessions.clear();
      this.tried = null;
      this.hasRegex = false;
      this.stopped.fire();
      this.changed.fire();
    });
  }
}
