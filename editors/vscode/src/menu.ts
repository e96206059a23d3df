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
}
