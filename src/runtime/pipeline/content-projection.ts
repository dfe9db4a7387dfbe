// Content and messages have fixed shapes, and like any result they leave with no other fields.
import type { Checked, Encoder } from "../codecs/codec.ts";
import * as encode from "../codecs/encode.ts";
import { isRecord } from "../codecs/json.ts";
import { encodeValue } from "../codecs/run.ts";
import { text } from "../content.ts";

let encoders: { content: Encoder<never, unknown>; messages: Encoder<never, unknown> } | undefined;

function makeEncoders(): NonNullable<typeof encoders> {
  const string = encode.string();
  const maybe = encode.optional(string);
  const block = encode.union([
    encode.object({ type: encode.oneOf(["text"]), text: string }),
    encode.object({ type: encode.oneOf(["image", "audio"]), data: string, mimeType: string }),
    encode.object({
      type: encode.oneOf(["resource_link"]),
      uri: string,
      name: string,
      title: maybe,
      description: maybe,
      mimeType: maybe,
    }),
    encode.object({
      type: encode.oneOf(["resource"]),
      resource: encode.union([
        encode.object({ uri: string, mimeType: maybe, text: string }),
        encode.object({ uri: string, mimeType: maybe, blob: string }),
      ]),
    }),
  ]);
  const message = encode.object({ role: encode.oneOf(["user", "assistant"]), content: block });
  return { content: encode.array(block), messages: encode.array(message) };
}

export function projectContent(value: unknown): Checked<unknown> {
  encoders ??= makeEncoders();
  return encodeValue(encoders.content, Array.isArray(value) ? value : [value]);
}

export function projectMessages(value: unknown): Checked<unknown> {
  encoders ??= makeEncoders();
  const messages = typeof value === "string" ? [{ role: "user", content: value }] : value;
  return encodeValue(encoders.messages, Array.isArray(messages) ? messages.map(inBlocks) : value);
}

function inBlocks(message: unknown): unknown {
  if (!isRecord(message) || typeof message.content !== "string") return message;
  return { role: message.role, content: text(message.content) };
}
