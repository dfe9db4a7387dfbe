// A legacy session id carries its own handshake, so any replica can serve it, even after a
// restart. It needs no signature: it holds only what the client said of itself.
import { isRecord } from "../../runtime/codecs/json.ts";

export const sessionHeader = "mcp-session-id";

const formatMark = "v1.";

/** The id goes out with every request, and proxies allow few kilobytes of headers. */
const mostHandshakeBytes = 1024;

/** The capabilities that a server acts on, each with the parts that it acts on. */
const essentials = { elicitation: ["form", "url"], sampling: ["tools", "context"], roots: [] };

/** The params of a client's `initialize`. */
export type Handshake = Readonly<Record<string, unknown>>;

export function openSession(protocolVersion: string, params: Handshake): string {
  const nonce = crypto.getRandomValues(new Uint8Array(16)).toBase64({ alphabet: "base64url" });
  const pack = ({ capabilities, clientInfo }: Handshake): Buffer =>
    Buffer.from(JSON.stringify([nonce, protocolVersion, capabilities, clientInfo]));
  const whole = pack(params);
  const packed = whole.length <= mostHandshakeBytes ? whole : pack(abridge(params));
  return formatMark + packed.toString("base64url");
}

/** `undefined` for an id that is not ours. Its client is still served, but cannot be asked. */
export function readSession(id: string): Handshake | undefined {
  if (!id.startsWith(formatMark) || id.length > 2 * mostHandshakeBytes) return undefined;
  try {
    const text = Buffer.from(id.slice(formatMark.length), "base64url").toString();
    const [, protocolVersion, capabilities, clientInfo] = JSON.parse(text) as unknown[];
    return { protocolVersion, capabilities, clientInfo };
  } catch {
    return undefined;
  }
}

function abridge({ capabilities, clientInfo }: Handshake): Handshake {
  const declared = Object.entries(essentials).flatMap(([name, parts]) => {
    const capability = isRecord(capabilities) && capabilities[name];
    if (!isRecord(capability)) return [];
    const kept = parts.filter((part) => part in capability).map((part) => [part, {}]);
    return [[name, Object.fromEntries(kept)]];
  });
  const { name, version } = isRecord(clientInfo) ? clientInfo : {};
  return {
    capabilities: Object.fromEntries(declared),
    clientInfo: { name: String(name).slice(0, 64), version: String(version).slice(0, 32) },
  };
}
