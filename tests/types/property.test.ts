// Ajv is the oracle. For a long run: TYPES=10000 SEED=1 npx vitest run tests/types/property
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { decodeArguments, encodeValue, fitsAsSent } from "../../src/runtime/codecs/run.ts";
import { importFile, typeErrors } from "../compiler/support.ts";
import { leak, mutations, prelude, types } from "./arbitrary-types.ts";
import { hostFaults, oracle, serve } from "./support.ts";

const count = Number(process.env.TYPES ?? 80);
const perBuild = Math.min(count, 1000);
const seeds = Array.from(
  { length: count / perBuild },
  (_, at) => Number(process.env.SEED ?? 7) * 1000 + at,
);

test.each(seeds)(
  "codecs and schemas agree, for the types of seed %i",
  async (seed) => {
    const batch = await fc.sample(types(3), { seed, numRuns: perBuild });
    const samples = await Promise.all(
      batch.map(({ sample }) => fc.sample(sample, { seed, numRuns: 4 })),
    );
    const tools = batch.map(
      ({ source }, at) => `
    /** @tool read */
    export function t${at}(input: { value: ${source} }): { value: ${source} } { return input; }`,
    );
    const app = await serve({
      "t.ts": prelude,
      "tools.ts": `import type * as t from "./t.ts";\n${tools.join("\n")}`,
    });
    const service = await importFile(app.root, "generated/services/tools.ts");
    const rows = Object.values(service)[0]({}).tools;

    const faults = batch.flatMap(({ source }, at) => {
      const found = faultsOf(app.tools[`t${at}`], rows[`t${at}`], samples[at]);
      return found.slice(0, 1).map((fault) => `${source}\n  ${JSON.stringify(fault)}`);
    });
    expect(faults).toEqual([]);
    expect(await typeErrors(app.root)).toEqual([]);
  },
  900_000,
);

function faultsOf(tool, { input, output }, samples) {
  const [checkInput, checkOutput] = [oracle(tool.inputSchema), oracle(tool.outputSchema)];
  const faults = hostFaults(tool);
  const checkEncoded = (value, wire) => {
    const encoded = encodeValue(output.encoder, value);
    if (!encoded.ok) faults.push({ notEncoded: wire, ...encoded });
    else if (checkOutput(encoded.value).length > 0) faults.push({ invalidOutput: encoded.value });
    else if (JSON.stringify(encoded.value).includes(leak)) faults.push({ leaked: encoded.value });
  };
  for (const { wire, value } of samples) {
    if (!fitsAsSent(input, { value: wire })) faults.push({ refused: wire });
    checkEncoded({ value, undeclared: leak }, wire);
    for (const sent of [wire, ...mutations(wire).slice(0, 200)].map((each) => ({ value: each }))) {
      const isExact = fitsAsSent(input, sent);
      if (isExact && checkInput(sent).length > 0) faults.push({ takenButInvalid: sent });
      const decoded = decodeArguments(input, sent);
      if (decoded.ok) checkEncoded(decoded.value, sent);
      else if (decoded.problems.length === 0) faults.push({ refusedInSilence: sent });
    }
  }
  return faults;
}
