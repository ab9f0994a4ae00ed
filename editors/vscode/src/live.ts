/** Asks the server again whenever what is on screen may have gone out of date. */

import { Disposable, window, workspace } from "vscode";
import { inRounds } from "./rounds";
import type { Server } from "./server";

const SETTLE_MS = 50;

export function keepLive(server: Server): Disposable {
  // It fails when a document or the server goes away, and then there is nothing left to count.
  const refresh = inRounds(() => server.refresh().catch(() => undefined), SETTLE_MS);

  return Disposable.from(
    workspace.onDidChangeTextDocument(
      ({ document }) => (server.session(document) ?? server.trial(document)) && refresh(),
    ),
    window.onDidChangeVisibleTextEditors(() => server.hasViews && refresh()),
    server.onDidAnnounce(refresh),
    workspace.onDidCloseTextDocument((document) => server.forget(document)),
  );
}
