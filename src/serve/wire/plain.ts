// Knows a message that is plainly well-formed. Whatever is in doubt goes to the SDK, which owns
// every verdict on a message: so these checks may be stricter than the protocol, never looser.
import { isRecord } from "../../runtime/codecs/json.ts";
import type { Era, RequestId } from "./json-rpc.ts";

export type { Era };

export const modernVersion = "2026-07-28";

/** Newest first. A test holds both lists to the SDK's. */
export const legacyVersions = [
  "2025-11-25",
  "2025-06-18",
  "2025-03-26",
  "2024-11-05",
  "2024-10-07",
];

const reserved = "io.modelcontextprotocol/";
const versionKey = `${reserved}protocolVersion`;
export const capabilitiesKey = `${reserved}clientCapabilities`;
const clientInfoKey = `${reserved}clientInfo`;
const logLevelKey = `${reserved}logLevel`;
export const serverInfoKey = `${reserved}serverInfo`;

const clientLogLevel = /^(debug|info|notice|warning|error|critical|alert|emergency)$/;

export interface PlainMessage {
  readonly era: Era;
  /** Absent from a notification. */
  readonly id: RequestId | undefined;
  readonly method: string;
  readonly params: Readonly<Record<string, unknown>>;
  readonly meta: Readonly<Record<string, unknown>> | undefined;
}

export function readPlain(message: unknown): PlainMessage | undefined {
  if (!isRecord(message)) return undefined;
  for (const key in message) {
    if (key !== "jsonrpc" && key !== "id" && key !== "method" && key !== "params") return undefined;
  }
  const { jsonrpc, id, method, params = {} } = message;
  if (jsonrpc !== "2.0" || typeof method !== "string" || !isRecord(params)) return undefined;
  if (id !== undefined && !isId(id)) return undefined;
  const meta = params._meta;
  if (meta === undefined) return { era: "legacy", id, method, params, meta };
  if (!isRecord(meta)) return undefined;
  const era = eraOf(meta);
  return era && { era, id, method, params, meta };
}

/** Whether the params hold nothing but `_meta` and these. */
export function hasOnly({ params }: PlainMessage, names: readonly string[]): boolean {
  for (const key in params) if (key !== "_meta" && !names.includes(key)) return false;
  return true;
}

/** The request that a `notifications/cancelled` names. */
export function cancelledId({ method, params }: PlainMessage): RequestId | undefined {
  const { requestId } = params;
  return method === "notifications/cancelled" && isId(requestId) ? requestId : undefined;
}

/** Whether the params name a protocol version, as a modern request's do, even one that we lack. */
export function claimsVersion(params: unknown): boolean {
  return isRecord(params) && isRecord(params._meta) && versionKey in params._meta;
}

function eraOf(meta: Record<string, unknown>): Era | undefined {
  const isModern = meta[versionKey] === modernVersion && meta[capabilitiesKey] !== undefined;
  for (const key in meta) {
    const value = meta[key];
    if (key === "progressToken" && !isId(value)) return undefined;
    if (!key.startsWith(reserved)) continue;
    const isKnown =
      key === versionKey ||
      (key === capabilitiesKey && isCapabilities(value)) ||
      (key === clientInfoKey && isClientInfo(value)) ||
      (key === logLevelKey && typeof value === "string" && clientLogLevel.test(value));
    if (!isModern || !isKnown) return undefined;
  }
  return isModern ? "modern" : "legacy";
}

function isId(value: unknown): value is RequestId {
  return typeof value === "string" || Number.isSafeInteger(value);
}

export function isClientInfo(value: unknown): boolean {
  if (!isRecord(value) || !("name" in value && "version" in value)) return false;
  for (const key in value) {
    const part = value[key];
    const isValid = key === "icons" ? Array.isArray(part) && part.every(isIcon) : isText(part);
    if (!isValid) return false;
  }
  return true;
}

function isIcon(value: unknown): boolean {
  if (!isRecord(value)) return false;
  const { src, mimeType = "", sizes = [], theme = "light" } = value;
  const hasSizes = Array.isArray(sizes) && sizes.every(isText);
  return isText(src) && isText(mimeType) && hasSizes && (theme === "light" || theme === "dark");
}

function isText(value: unknown): boolean {
  return typeof value === "string";
}

/** Capabilities are objects all the way down, but for two switches and the free-form ones. */
export function isCapabilities(value: unknown, depth = 0): boolean {
  if (!isRecord(value) || depth > 5) return false;
  for (const key in value) {
    const part = value[key];
    if (key === "listChanged" || key === "applyDefaults") {
      if (typeof part !== "boolean" || depth !== (key === "listChanged" ? 1 : 2)) return false;
    } else if (depth === 0 && (key === "experimental" || key === "extensions")) {
      if (!isRecord(part) || !Object.values(part).every(isRecord)) return false;
    } else if (!isCapabilities(part, depth + 1)) {
      return false;
    }
  }
  return true;
}
