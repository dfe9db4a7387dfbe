// The decode step: from what a caller sent to what a method takes.
import { nestsWithin } from "../codecs/depth.ts";
import { misfit } from "../codecs/misfit.ts";
import { decodeArguments, decodeInPlace, decodeValue, describeProblems } from "../codecs/run.ts";
import { type CallError, ToolError } from "../errors.ts";
import type { Call } from "./call.ts";

const code = "invalid_arguments";

/** Sets `call.args`, or gives the refusal. To throw it would cost several times the decoding. */
export function decodeCall(call: Call, maxDepth: number): CallError | undefined {
  const { sent } = call;
  const { operation } = call.entry;
  // A worker's thread is given what was sent, after the middleware has seen the arguments.
  const mayShare = call.request.onlyJson && !("worker" in operation);
  let args = mayShare ? decodeInPlace(operation.input, sent, maxDepth) : misfit;
  if (args === misfit) {
    if (!nestsWithin(sent, maxDepth)) {
      const message = `The arguments are nested more than ${maxDepth} levels deep (maxDepth).`;
      return { code, message };
    }
    const decoded = decodeArguments(operation.input, sent);
    if (!decoded.ok) return { code, message: describeProblems(decoded.problems) };
    args = decoded.value;
  }
  call.args = args;
  return undefined;
}

/** Decodes what the person entered. A form that they declined has no response. */
export function decodeAnswers(call: Call): void {
  const forms = Object.entries(call.entry.operation.forms ?? {});
  const answered = forms.filter(([name]) => Object.hasOwn(call.responses, name));
  call.answers = Object.fromEntries(
    answered.map(([name, { input }]) => {
      const decoded = decodeValue(input, call.responses[name]);
      if (decoded.ok) return [name, decoded.value];
      const problems = describeProblems(decoded.problems);
      throw new ToolError(`The person's answer is not valid. ${problems}`, { code });
    }),
  );
}
