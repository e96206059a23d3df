import * as vscode from "vscode";

import { isUnsaved } from "./files";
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
      const price = await this.server.command<string | null>("menuPrice", from);
      if (price && !(await this.isAccepted(price))) {
        return;
      }
      const files = await this.server.edit("updateMenu", from);
      const names = (uris: vscode.Uri[]): string => uris.map((uri): string => vscode.workspace.asRelativePath(uri, true)).join(" and ");
      const unsaved = files.filter(isUnsaved);
      const saved = files.filter((uri): boolean => !unsaved.includes(uri));
      const sentences = [
        ...(saved.length ? [`Wrote the skill menu in ${names(saved)}.`] : []),
        ...(unsaved.length ? [`Put the skill menu among your unsaved edits of ${names(unsaved)}. Save to keep it.`] : []),
      ];
      if (sentences.length) {
        void vscode.window.showInformationMessage(sentences.join(" "));
      }
    } finally {
      this.isUpdating = false;
    }
  }

  /** A quick pick, because a notification that is never answered would block the command for good. */
  private async isAccepted(price: string): Promise<boolean> {
    const insert = "Insert It Anyway";
    return (await vscode.window.showQuickPick(["Cancel", insert], { title: price })) === insert;
  }
}
