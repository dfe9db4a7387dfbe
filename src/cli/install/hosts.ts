import { homedir } from "node:os";
import { join } from "node:path";

export type Entry = Readonly<Record<string, unknown>>;

export interface Host {
  readonly title: string;
  /** Its config file, for the project at `root`. */
  readonly file: (root: string) => string;
  /** The key under which it lists servers. */
  readonly section: string;
  /** What its entries hold beside `command` and `args`. */
  readonly local?: Entry;
  /** Absent where its config file cannot name a remote server. */
  readonly remote?: (url: string) => Entry;
  /** Makes it send a bearer key from its own environment, so that no file holds the key. */
  readonly bearer?: (variable: string) => Entry;
  /** What it would take for a variable, in a path. */
  readonly expands?: RegExp;
  readonly next: string;
}

const bearerHeader = (key: string): Entry => ({ headers: { Authorization: `Bearer ${key}` } });

export const hosts = {
  "claude-desktop": {
    title: "Claude Desktop",
    file: () => join(applicationData(), "Claude", "claude_desktop_config.json"),
    section: "mcpServers",
    next: "Quit Claude Desktop and open it again.",
  },
  "claude-code": {
    title: "Claude Code",
    file: (root) => join(root, ".mcp.json"),
    section: "mcpServers",
    local: { type: "stdio" },
    remote: (url) => ({ type: "http", url }),
    bearer: (variable) => bearerHeader(`\${${variable}}`),
    expands: /\$\{/,
    next: "Start `claude` in the project's folder and approve the server. /mcp shows it.",
  },
  cursor: {
    title: "Cursor",
    file: (root) => join(root, ".cursor", "mcp.json"),
    section: "mcpServers",
    local: { type: "stdio" },
    remote: (url) => ({ url }),
    bearer: (variable) => bearerHeader(`\${env:${variable}}`),
    expands: /\$\{/,
    next: "Open the project's folder in Cursor, and turn the server on in its list of MCP servers.",
  },
  vscode: {
    title: "VS Code",
    file: (root) => join(root, ".vscode", "mcp.json"),
    section: "servers",
    local: { type: "stdio" },
    remote: (url) => ({ type: "http", url }),
    bearer: (variable) => bearerHeader(`\${env:${variable}}`),
    expands: /\$\{/,
    next: 'Open the project\'s folder in VS Code, and start the server from "MCP: List Servers".',
  },
  codex: {
    title: "Codex",
    file: (root) => join(root, ".codex", "config.toml"),
    section: "mcp_servers",
    remote: (url) => ({ url }),
    bearer: (variable) => ({ bearer_token_env_var: variable }),
    next: "Start `codex` in the project's folder and trust the project. /mcp shows the server.",
  },
  gemini: {
    title: "Gemini CLI",
    file: (root) => join(root, ".gemini", "settings.json"),
    section: "mcpServers",
    remote: (url) => ({ httpUrl: url }),
    bearer: (variable) => bearerHeader(`\${${variable}}`),
    expands: /\$[{\w]/,
    next: "Start `gemini` in the project's folder and trust the folder. /mcp shows the server.",
  },
  workbuddy: {
    title: "WorkBuddy",
    file: () => join(homedir(), ".workbuddy", "mcp.json"),
    section: "mcpServers",
    remote: (url) => ({ url }),
    next: "Restart WorkBuddy, and turn the server on in its MCP settings.",
  },
} as const satisfies Record<string, Host>;

export type HostName = keyof typeof hosts;

function applicationData(): string {
  const { APPDATA, XDG_CONFIG_HOME } = process.env;
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support");
  if (process.platform === "win32") return APPDATA || join(homedir(), "AppData", "Roaming");
  return XDG_CONFIG_HOME || join(homedir(), ".config");
}
