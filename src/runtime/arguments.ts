// The decode step: from what a caller sent to what a method takes.
import type { Call } from "./call.ts";
import { decodeArguments, decodeValue, describeProblems } from "./codecs/run.ts";
import { ToolError } from "./errors.ts";

export function decodeCall(call: Call, maxDepth: number): void {
  if (isDeeperThan(call.sent, maxDepth)) {
    throw refusal(`The arguments are nested more than ${maxDepth} levels deep (maxDepth).`);
  }
  const decoded = decodeArguments(call.entry.operation.input, call.sent);
  if (!decoded.ok) throw refusal(describeProblems(decoded.problems));
  call.args = decoded.value;
}

/** Decodes what the person entered. A form that they declined has no response. */
export function decodeAnswers(call: Call): void {
  const forms = Object.entries(call.entry.operation.forms ?? {});
  const answered = forms.filter(([name]) => Object.hasOwn(call.responses, name));
  call.answers = Object.fromEntries(
    answered.map(([name, { input }]) => {
      const decoded = decodeValue(input, call.responses[name]);
      if (decoded.ok) return [name, decoded.value];
      throw refusal(`The person's answer is not valid. ${describeProblems(decoded.problems)}`);
    }),
  );
}

function refusal(message: string): ToolError {
  return new ToolError(message, { code: "invalid_arguments" });
}

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (levels === 0) return true;
  const parts: readonly unknown[] = Array.isArray(value) ? value : Object.values(value);
  for (const part of parts) {
    if (typeof part === "object" && isDeeperThan(part, levels - 1)) return true;
  }
  return false;
}
