// An old-era session id carries its own handshake, so any replica can serve it, even after a
// restart. It needs no signature: it holds only what the client said of itself.
export const sessionHeader = "mcp-session-id";

/** @param params - Those of the client's `initialize`. */
export function openSession(
  protocolVersion: string,
  params: Readonly<Record<string, unknown>>,
): string {
  const { capabilities, clientInfo } = params;
  const handshake = { nonce: crypto.randomUUID(), protocolVersion, capabilities, clientInfo };
  return Buffer.from(JSON.stringify(handshake)).toString("base64url");
}
