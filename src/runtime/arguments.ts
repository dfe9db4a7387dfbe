// The decode step: from what a caller sent to what a method takes.
import type { Call } from "./call.ts";
import { nestsWithin } from "./codecs/depth.ts";
import { misfit } from "./codecs/misfit.ts";
import { decodeArguments, decodeInPlace, decodeValue, describeProblems } from "./codecs/run.ts";
import { ToolError } from "./errors.ts";

export function decodeCall(call: Call, maxDepth: number): void {
  const { sent } = call;
  const { operation } = call.entry;
  // A worker's thread is given what was sent, after the middleware has seen the arguments.
  if (call.request.onlyJson && !("worker" in operation)) {
    const args = decodeInPlace(operation.input, sent, maxDepth);
    if (args !== misfit) {
      call.args = args;
      return;
    }
  }
  if (!nestsWithin(sent, maxDepth)) {
    throw refusal(`The arguments are nested more than ${maxDepth} levels deep (maxDepth).`);
  }
  const decoded = decodeArguments(operation.input, sent);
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
