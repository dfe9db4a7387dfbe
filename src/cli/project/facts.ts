// The schemas that hosts take cannot say everything, so the compiler puts the rest in descriptions:
// `Own words (fact; fact)`, or the facts alone. This reads them back.
import { builtins } from "../../runtime/codecs/builtins.ts";
import { describeRules } from "../../runtime/codecs/wording.ts";
import type { Schema } from "../diff/branches.ts";

/** The members of a numeric enum, or of a union of numbers or booleans. */
export function choicesOf({ description = "" }: Schema): (number | boolean)[] | undefined {
  const list = /(?:^One of|^Always|\(one of|\(always) (.*)/s.exec(description)?.[1] ?? "";
  const words = list.match(/(?<=^|, )(-?\d[\d.e+-]*|true|false)(?= = |, |; |\)?$)/g);
  return words?.map((word) => (/^[tf]/.test(word) ? word === "true" : Number(word)));
}

/** A tuple's positions, or what a string stands for, such as a date. */
export function formOf({ description = "" }: Schema): string | undefined {
  const positions = /(?:^In|\(in) order: (\[.*?\])(?:;|\)?$)/s.exec(description)?.[1];
  if (positions) return positions.replaceAll(/\w+: /g, "");
  const texts = Object.values(builtins).map(({ text }) => text);
  return texts.find((text) => description.includes(`(${text}`) || startsWith(description, text));
}

/** Whether a person described the value, beyond what its type says. */
export function hasOwnWords(schema: Schema): boolean {
  const { description = "" } = schema;
  const openings = [
    ...describeRules(schema as object),
    ...Object.values(builtins).map(({ text }) => text),
  ];
  const isFacts =
    openings.some((opening) => startsWith(description, opening)) ||
    /^(Default (["[{\d-]|true$|false$|null$)|(One of|Always) (["\d-]|true|false)|(In order|Keys|Example): |")/.test(
      description,
    );
  return description !== "" && !isFacts;
}

function startsWith(description: string, fact: string): boolean {
  return new RegExp(`^${RegExp.escape(fact)}(;|$)`, "i").test(description);
}
