import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { promisify } from "node:util";

import * as vscode from "vscode";
import { DidChangeConfigurationNotification, ExecuteCommandRequest, LanguageClient } from "vscode-languageclient/node";

const BINARY = process.platform === "win32" ? "skill-lsp.exe" : "skill-lsp";

// By path, because VS Code gives these files five different language ids.
const FILES = [
  "**/*.{md,mdc}",
  "**/.claude/settings{,.local}.json",
  "**/.mcp.json",
  "**/hooks/hooks.json",
  "**/agents/openai.{yaml,yml}",
  "**/skill-lsp.toml",
];

/** The language server, which may be stopped and started again. */
export class Server {
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly log = vscode.window.createOutputChannel("skill-lsp", { log: true });
  private client: LanguageClient | undefined;
  /** Fires when a project's files have changed, saved or not. */
  readonly onDidChange = this.changes.event;

  constructor(private readonly context: vscode.ExtensionContext) {}

  async start(): Promise<void> {
    await this.stop();
    const command = this.binary();
    try {
      await promisify(execFile)(command, ["--version"], { cwd: homedir() });
    } catch {
      void explainMissing(command);
      return;
    }
    // Windows looks in the working folder first, and that must not be the project's.
    this.client = new LanguageClient(
      "skill-lsp",
      { command, args: ["serve"], options: { cwd: homedir() } },
      {
        documentSelector: FILES.map((pattern) => ({ scheme: "file", pattern })),
        initializationOptions: (): object => ({ ...settings(), notifyChanges: true, movesFirst: true }),
        outputChannel: this.log,
      },
    );
    this.client.onNotification("skill-lsp/changed", (): void => {
      this.changes.fire();
    });
    await this.client.start();
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (client?.isRunning()) {
      await client.dispose();
    }
  }

  async sendSettings(): Promise<void> {
    await this.client?.sendNotification(DidChangeConfigurationNotification.type, { settings: settings() });
  }

  /** Runs a server command. By default it is about the project of the active file. */
  async command<T>(name: string, leading: string[] = [], project = activeFile()): Promise<T> {
    if (!this.client?.isRunning()) {
      throw new Error("The skill-lsp server is not running.");
    }
    const params = { command: `skill-lsp.${name}`, arguments: project ? [...leading, project] : leading };
    return (await this.client.sendRequest(ExecuteCommandRequest.type, params)) as T;
  }

  private binary(): string {
    const configured = vscode.workspace.getConfiguration("skill-lsp").get<string>("server.path", "").trim();
    const bundled = this.context.asAbsolutePath(`server/${BINARY}`);
    return configured.replace(/^~(?=[/\\])/, homedir()) || (existsSync(bundled) ? bundled : BINARY);
  }
}

export function activeFile(): string | undefined {
  const uri = vscode.window.activeTextEditor?.document.uri;
  return uri?.scheme === "file" ? uri.toString() : undefined;
}

function settings(): object {
  return { hints: vscode.workspace.getConfiguration("skill-lsp").get<object>("hints", {}) };
}

async function explainMissing(command: string): Promise<void> {
  const choice = await vscode.window.showErrorMessage(
    `skill-lsp cannot start "${command}". Install it with "cargo install --path ." in its repository, or set skill-lsp.server.path.`,
    "Open Settings",
  );
  if (choice) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "skill-lsp.server.path");
  }
}
