// Prettier takes its time over each node. So it gets a draft with a hole for each run of plain
// parts, and those are laid out apart, at the indent that it gave the hole.
import type { Options } from "prettier";
import { Layout } from "./layout.ts";
import { findParts, type Part } from "./plain.ts";
import { runPrettier } from "./prettier.ts";

const holeName = "$mcpgenHole";
const holeLine = /^([ \t]*)\$mcpgenHole(\d+)([,;]?)(\r?\n|\r)/gm;

export function formatCode(draft: string, options: Options): Promise<string> {
  // Under these, how a part looks depends on the rest of its object.
  const isUsual = options.quoteProps !== "consistent" && options.objectWrap !== "collapse";
  return formatAround(isUsual && !draft.includes(holeName) ? findParts(draft) : [], draft, options);
}

async function formatAround(parts: Part[], draft: string, options: Options): Promise<string> {
  const { frame, runs } = cutOut(parts, draft);
  const formatted = await runPrettier(frame, "babel-ts", options);
  if (parts.length === 0) return formatted;

  const layout = new Layout(options);
  const laidOut: Part[] = [];
  const fill = (_: string, indent: string, hole: string, end: string, eol: string): string => {
    const run = runs[Number(hole)] ?? [];
    const texts = run.map((part) => {
      const text = layout.print(part, indent, part.key && part !== run.at(-1) ? "," : end);
      if (text !== undefined) laidOut.push(part);
      return text;
    });
    return `${texts.join(run[0]?.key ? "\n" : "\n\n")}\n`.replaceAll("\n", eol);
  };
  const text = formatted.replaceAll(holeLine, fill);
  // The parts that it gave up on go back to Prettier.
  return laidOut.length === parts.length ? text : formatAround(laidOut, draft, options);
}

function cutOut(parts: readonly Part[], draft: string): { frame: string; runs: Part[][] } {
  const runs: Part[][] = [];
  let frame = "";
  let at = 0;
  for (const part of parts) {
    const between = draft.slice(at, part.start);
    if (between === ", " || between === ";\n\n") runs.at(-1)?.push(part);
    else frame += `${between}${holeName}${runs.push([part]) - 1}`;
    at = part.end;
  }
  return { frame: frame + draft.slice(at), runs };
}
