import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { promisify } from "node:util";

import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  ExecuteCommandRequest,
  LanguageClient,
  type Middleware,
  State,
  TextDocumentEdit,
  type WorkspaceEdit,
} from "vscode-languageclient/node";

import { isUnsaved, save, savingNewFiles } from "./files";
import * as settings from "./settings";

const BINARY = process.platform === "win32" ? "skill-lsp.exe" : "skill-lsp";
const VERSION_TIMEOUT_MS = 10_000;
export const NOT_RUNNING = "The skill-lsp server is not running.";

// By path, because VS Code gives these files five different language ids.
const FILES = [
  "**/*.{md,mdc}",
  "**/.claude/settings{,.local}.json",
  "**/.{claude,codex}-plugin/{plugin,marketplace}.json",
  "**/gemini-extension.json",
  "**/.{mcp,lsp}.json",
  "**/hooks/hooks.json",
  "**/agents/openai.{yaml,yml}",
  "**/.codex/{config.toml,hooks.json}",
  "**/.codex/agents/**/*.toml",
  "**/.{gemini,pi,qwen}/settings.json",
  "**/.pi/agent/{mcp,settings}.json",
  "**/.gemini/commands/**/*.toml",
  "**/opencode.{json,jsonc}",
  "**/.{github,copilot}/hooks/**/*.json",
  "**/.{github,cursor,pi,vscode}/mcp.json",
  "**/.copilot/mcp-config.json",
  "**/.cursor/hooks.json",
  "**/skill-lsp.toml",
];

/** The language server, which may be stopped and started again. */
export class Server {
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly log = vscode.window.createOutputChannel("skill-lsp", { log: true });
  private client: LanguageClient | undefined;
  private started: Promise<void> = Promise.resolve();
  private binary = BINARY;
  private lastEdit: Promise<vscode.Uri[]> | undefined;
  /** Fires when any report may be out of date: files have changed, or the server has come or gone. */
  readonly onDidChange = this.changes.event;

  constructor(private readonly context: vscode.ExtensionContext) {}

  start(): Promise<void> {
    this.started = this.started.then((): Promise<void> => this.restart());
    return this.started;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (client?.isRunning()) {
      await client.dispose().catch((): undefined => undefined);
    }
  }

  get isRunning(): boolean {
    return this.client?.isRunning() ?? false;
  }

  /** For what the server does not know of, such as a setting of the views. */
  invalidate(): void {
    this.changes.fire();
  }

  async sendSettings(): Promise<void> {
    if (this.isRunning) {
      await this.client?.sendNotification(DidChangeConfigurationNotification.type, { settings: settings.forServer() });
    }
  }

  /** Runs a server command on the folder that `uri` is in. */
  async command<T>(name: string, uri: vscode.Uri | undefined, leading: string[] = [], options: object = {}): Promise<T> {
    await this.started;
    if (!this.client?.isRunning()) {
      throw new Error(NOT_RUNNING);
    }
    const all = [...leading, { home: settings.includesHome(), ...options }, ...(uri ? [uri.toString()] : [])];
    return (await this.client.sendRequest(ExecuteCommandRequest.type, { command: `skill-lsp.${name}`, arguments: all })) as T;
  }

  /** Runs a command that sends an edit, and returns the files once they have been changed. */
  async edit(name: string, uri: vscode.Uri, leading: string[] = []): Promise<vscode.Uri[]> {
    const earlier = this.lastEdit;
    await this.command(name, uri, leading);
    return (this.lastEdit === earlier ? undefined : await this.lastEdit) ?? [];
  }

  /** Runs the server's binary as a command, and returns what it prints. */
  async run(words: string[]): Promise<string> {
    await this.started;
    // Windows looks for a program in the working folder first, and that must not be the project's.
    try {
      return (await promisify(execFile)(this.binary, words, { cwd: homedir() })).stdout;
    } catch (error) {
      throw new Error((error as { stderr?: string }).stderr || NOT_RUNNING, { cause: error });
    }
  }

  private async restart(): Promise<void> {
    await this.stop();
    const configured = settings.serverPath();
    const bundled = this.context.asAbsolutePath(`server/${BINARY}`);
    const command = configured.replace(/^~(?=[/\\])/, homedir()) || (existsSync(bundled) ? bundled : BINARY);
    this.binary = command;
    const problem = (await problemWith(command)) ?? (await this.launch(command));
    if (problem) {
      const advice = configured
        ? "Correct the setting skill-lsp.server.path, or clear it."
        : 'Install it with "cargo install --path ." in its repository, or set skill-lsp.server.path.';
      void explain(`skill-lsp cannot start "${command}": ${problem}. ${advice}`);
    }
    this.changes.fire();
  }

  /** Returns what went wrong. */
  private async launch(command: string): Promise<string | undefined> {
    // Windows looks in the working folder first, and that must not be the project's.
    this.client = new LanguageClient(
      "skill-lsp",
      { command, args: ["serve"], options: { cwd: homedir() } },
      {
        documentSelector: FILES.map((pattern) => ({ scheme: "file", pattern })),
        initializationOptions: (): object => ({ ...settings.forServer(), notifyChanges: true, movesFirst: true }),
        outputChannel: this.log,
        middleware: this.middleware(),
      },
    );
    this.client.onNotification("skill-lsp/changed", (): void => {
      this.changes.fire();
    });
    this.client.onDidChangeState(({ newState }): void => {
      if (newState !== State.Starting) {
        this.changes.fire();
      }
    });
    return this.client.start().then(
      (): undefined => undefined,
      (): string => "it did not answer as a language server",
    );
  }

  private middleware(): Middleware {
    return {
      provideCodeActions: async (document, range, context, token, next): Promise<(vscode.CodeAction | vscode.Command)[]> =>
        Promise.all(((await next(document, range, context, token)) ?? []).map(savingNewFiles)),
      workspace: {
        // What was saved before a command's edit is saved after it, and so no new file stays empty.
        handleApplyEdit: (params, next): ReturnType<typeof next> => {
          const files = editedBy(params.edit);
          const saved = files.filter((uri): boolean => !isUnsaved(uri));
          const result = Promise.resolve(next(params, new vscode.CancellationTokenSource().token));
          this.lastEdit = result.then(async (outcome): Promise<vscode.Uri[]> => {
            if (outcome instanceof Error || !outcome.applied) {
              throw new Error("The file changed meanwhile. Try again.");
            }
            await save(saved);
            return files;
          });
          return result;
        },
      },
    };
  }
}

function editedBy({ changes = {}, documentChanges = [] }: WorkspaceEdit): vscode.Uri[] {
  const edits = documentChanges.filter((change): change is TextDocumentEdit => TextDocumentEdit.is(change));
  return [...Object.keys(changes), ...edits.map((edit): string => edit.textDocument.uri)].map((uri): vscode.Uri => vscode.Uri.parse(uri));
}

async function problemWith(command: string): Promise<string | undefined> {
  const another = "it is not the skill-lsp binary";
  try {
    const { stdout } = await promisify(execFile)(command, ["--version"], { cwd: homedir(), timeout: VERSION_TIMEOUT_MS });
    return stdout.startsWith("skill-lsp ") ? undefined : another;
  } catch (error) {
    const reasons: Record<string, string> = { ENOENT: "there is no such file", EACCES: "it is not a program that may be run" };
    return reasons[(error as NodeJS.ErrnoException).code ?? ""] ?? another;
  }
}

async function explain(message: string): Promise<void> {
  if (await vscode.window.showErrorMessage(message, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "skill-lsp.server.path");
  }
}
