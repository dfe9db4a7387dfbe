export interface TextContent {
  readonly type: "text";
  readonly text: string;
}

export interface MediaContent {
  readonly type: "image" | "audio";
  /** Base64. */
  readonly data: string;
  readonly mimeType: string;
}

/** What describes a resource in a list or a link. */
export interface ResourceEntry {
  readonly uri: string;
  readonly name?: string | undefined;
  readonly title?: string | undefined;
  readonly description?: string | undefined;
  readonly mimeType?: string | undefined;
}

export interface LinkContent extends ResourceEntry {
  readonly type: "resource_link";
  readonly name: string;
}

export interface EmbeddedContent {
  readonly type: "resource";
  readonly resource: { readonly uri: string; readonly mimeType?: string | undefined } & (
    { readonly text: string } | { readonly blob: string }
  );
}

/** A block of a rich result. Make one with `text`, `image`, `audio`, `resourceLink` or `embed`. */
export type Content = TextContent | MediaContent | LinkContent | EmbeddedContent;

/** One turn of a prompt. */
export interface Message {
  readonly role: "user" | "assistant";
  readonly content: string | Content;
}

export function text(value: string): Content {
  return { type: "text", text: value };
}

/** @param data - Bytes, or their base64. */
export function image(data: Uint8Array | string, mimeType: string): Content {
  return { type: "image", data: base64(data), mimeType };
}

/** @param data - Bytes, or their base64. */
export function audio(data: Uint8Array | string, mimeType: string): Content {
  return { type: "audio", data: base64(data), mimeType };
}

/** Points at a resource that the client can read later. */
export function resourceLink(uri: string, details: Omit<ResourceEntry, "uri"> = {}): Content {
  return { ...details, type: "resource_link", uri, name: details.name ?? uri };
}

/** Carries a resource's text or bytes inside the result. */
export function embed(uri: string, body: string | Uint8Array, mimeType?: string): Content {
  return { type: "resource", resource: resourceContents(uri, body, mimeType) };
}

export function resourceContents(
  uri: string,
  body: string | Uint8Array,
  mimeType?: string,
): EmbeddedContent["resource"] {
  return typeof body === "string"
    ? { uri, mimeType: mimeType ?? "text/plain", text: body }
    : { uri, mimeType: mimeType ?? "application/octet-stream", blob: body.toBase64() };
}

/** Text is decoded first, so that a data URL or a path fails here and not in the client. */
function base64(data: Uint8Array | string): string {
  try {
    return (typeof data === "string" ? Uint8Array.fromBase64(data) : data).toBase64();
  } catch (cause) {
    throw new TypeError("An image or audio takes bytes, or their base64 with no prefix.", {
      cause,
    });
  }
}
