import * as vscode from "vscode";

import type { Focus } from "./focus";
import type { Overview } from "./overview";
import { refresher } from "./refresher";
import type { Server } from "./server";

/** "down" while the server is not running. Undefined where there is no project. */
export type Latest = Overview | "down" | undefined;

/** The overview of the folder that the user is in, kept current. */
export class Overviews implements vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<Latest>();
  private readonly subscriptions: vscode.Disposable;
  readonly onDidChange = this.changes.event;

  constructor(server: Server, focus: Focus) {
    const refresh = refresher(async (): Promise<void> => {
      const overview = await server.command<Overview>("overview", focus.uri).catch((): undefined => undefined);
      this.changes.fire(server.isRunning ? overview : "down");
    });
    this.subscriptions = vscode.Disposable.from(server.onDidChange(refresh), focus.onDidChange(refresh));
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}
