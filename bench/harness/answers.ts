import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import type { Reply } from "./protocol.ts";

export function expect(right: boolean | undefined, reply: Reply): void {
  if (!right) assert.fail(`Wrong answer: ${JSON.stringify(reply).slice(0, 600)}`);
}

/** The result holds `data` twice: structured, and as JSON text. */
export function expectData(reply: Reply, data: unknown): void {
  const { structuredContent, content, isError } = reply.result ?? {};
  expect(!isError && isDeepStrictEqual(structuredContent, data), reply);
  expect(isDeepStrictEqual(JSON.parse(content?.[0]?.text ?? "null"), data), reply);
}

/** The call failed, either way that the protocol allows, with words that match. */
export function expectFailure(reply: Reply, words: RegExp): void {
  const { error, result } = reply;
  const message = result?.isError ? result.content?.[0]?.text : error?.message;
  expect(words.test(message ?? ""), reply);
}
