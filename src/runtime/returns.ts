import type { Encoder } from "./codecs/codec.ts";
import type { JsonObject } from "./codecs/json.ts";
import type { Content, Message } from "./content.ts";

/** How a method's `Value` leaves the server. `Data` is what `execute()` gives for it. */
export interface Returns<Value = never, Data = unknown> {
  readonly kind: "text" | "nothing" | "content" | "object" | "value" | "body" | "messages";
  readonly encoder?: Encoder<Value, Data>;
}

export const text: Returns<string, string> = { kind: "text" };

export const nothing: Returns<void, null> = { kind: "nothing" };

export const content: Returns<Content | readonly Content[], Content[]> = { kind: "content" };

/** An object, which is the structured result itself. */
export function object<Value, Data>(encoder: Encoder<Value, Data>): Returns<Value, Data> {
  return { kind: "object", encoder };
}

/** Any other JSON: inside `{ result }` from a tool, and bare from a resource. */
export function value<Value, Data>(encoder: Encoder<Value, Data>): Returns<Value, Data> {
  return { kind: "value", encoder };
}

/** A resource's text or bytes. */
export const body: Returns<string | Uint8Array, string | Uint8Array> = { kind: "body" };

/** A prompt's text or messages. */
export const messages: Returns<string | readonly Message[], JsonObject[]> = { kind: "messages" };
