// Every setting, once. The file, the variables, the flags, --help and the docs all come from here.
import { logLevels } from "../../runtime/log.ts";
import { auth } from "./auth-kind.ts";
import * as kinds from "./kinds.ts";
import type { ServerOptions } from "./options.ts";

export interface Setting<Value = unknown> {
  readonly kind: kinds.Kind<Value>;
  readonly help: string;
  /** As a user would write it. */
  readonly default?: string;
  /** Describes the default, where it is not simply that value. */
  readonly otherwise?: string;
  /** A bad value is never printed. */
  readonly secret?: true;
  /** Flags show in process lists. */
  readonly noFlag?: true;
}

const { duration, integer, listOf, oneOf, onOff, path, size, text } = kinds;

const settingsTable = {
  name: {
    kind: text,
    help: "The server's name.",
    default: "mcp-server",
    otherwise: "the build's, or package.json's",
  },
  version: {
    kind: text,
    help: "The server's version.",
    default: "0.0.0",
    otherwise: "package.json's",
  },
  modes: {
    kind: listOf(oneOf(["read", "write", "execute"])),
    help: "The modes that are on: read, write, execute.",
    default: "read",
  },
  scopes: {
    kind: listOf(kinds.scope),
    help: "The scopes of the local or single-key caller; * is all.",
    default: "",
    otherwise: "none",
  },
  tools: {
    kind: listOf(text),
    help: "Patterns of the tools to publish, such as search_*.",
    otherwise: "all",
  },
  envelope: { kind: onOff, help: "Send results as { ok, data, error }.", default: "false" },
  statusTool: { kind: onOff, help: "Publish the tool server_status.", default: "false" },
  logLevel: {
    kind: { ...oneOf(logLevels), placeholder: "LEVEL" },
    help: `One of ${logLevels.join(", ")}.`,
    default: "info",
  },
  logFile: { kind: path, help: "Append the log to this file.", otherwise: "stderr" },
  http: {
    kind: integer("PORT", 0, 65_535),
    help: "Serve HTTP on this port; 0 picks a free one.",
    otherwise: "stdio",
  },
  host: {
    kind: { ...text, placeholder: "HOST" },
    help: "The address to listen on.",
    default: "127.0.0.1",
  },
  tlsCert: { kind: path, help: "A PEM certificate chain, to serve HTTPS." },
  tlsKey: { kind: path, help: "Its PEM private key." },
  allowedHosts: {
    kind: listOf(kinds.hostName),
    help: "The Host headers to accept.",
    otherwise: "loopback names, or any once callers must authenticate",
  },
  allowedOrigins: {
    kind: listOf(kinds.origin),
    help: "The Origin headers to accept, and to answer CORS for.",
    otherwise: "loopback, with no CORS",
  },
  apiKey: {
    kind: kinds.token,
    help: "One bearer key that HTTP callers must send.",
    secret: true,
    noFlag: true,
  },
  auth: {
    kind: auth,
    help: "Named keys, a JWT issuer, or none.",
    secret: true,
    otherwise: "loopback only",
  },
  rateLimit: { kind: kinds.rate, help: "Calls for each HTTP caller.", default: "6000/min" },
  timeout: { kind: duration, help: "For a call with no @timeout.", default: "5m" },
  taskTimeout: { kind: duration, help: "For a @task with no @timeout.", default: "1h" },
  taskWait: {
    kind: duration,
    help: "How long a client with no tasks extension waits for a task.",
    default: "20s",
  },
  confirm: {
    kind: oneOf(["ask", "token"]),
    help: "With token, a client that cannot ask confirms by ticket.",
    default: "ask",
  },
  maxMessageBytes: { kind: size, help: "The largest request.", default: "4MiB" },
  maxDepth: {
    kind: integer("N", 1, 1000),
    help: "The deepest nesting of arguments and results.",
    default: "64",
  },
  maxResultBytes: { kind: size, help: "The largest result, as it is sent.", default: "8MiB" },
  maxInFlight: {
    kind: integer("N", 1, 1_000_000),
    help: "The most calls that run at once.",
    default: "1024",
  },
  redisUrl: {
    kind: kinds.redisUrl,
    help: "Share limits, tasks and tickets between replicas.",
    secret: true,
    otherwise: "in memory",
  },
} as const satisfies Record<Exclude<keyof ServerOptions, "middleware">, Setting>;

export type SettingKey = keyof typeof settingsTable;

export type Settings = {
  readonly [Key in SettingKey]:
    | NonNullable<ReturnType<(typeof settingsTable)[Key]["kind"]["read"]>>
    | ((typeof settingsTable)[Key] extends { default: string } ? never : undefined);
};

export const settingRows = Object.entries(settingsTable) as [SettingKey, Setting][];

/** `log-level` for `logLevel`. */
export function flagOf(key: string): string {
  return key.replaceAll(/[A-Z]/g, "-$&").toLowerCase();
}

/** `MCPGEN_LOG_LEVEL` for `logLevel`. */
export function variableOf(key: string): string {
  return `MCPGEN_${key.replaceAll(/[A-Z]/g, "_$&").toUpperCase()}`;
}
