import * as vscode from "vscode";

import type { Server } from "./server";

/** Inserts or regenerates the menu. A second click before the first is done would insert another. */
export class Menu {
  private isUpdating = false;

  constructor(private readonly server: Server) {}

  async update(from: vscode.Uri): Promise<void> {
    if (this.isUpdating) {
      return;
    }
    this.isUpdating = true;
    try {
      const files = await this.server.edit("updateMenu", from);
      const names = files.map((uri): string => vscode.workspace.asRelativePath(uri, true));
      if (names.length) {
        void vscode.window.showInformationMessage(`Wrote the skill menu in ${names.join(" and ")}.`);
      }
    } finally {
      this.isUpdating = false;
    }
  }
}
