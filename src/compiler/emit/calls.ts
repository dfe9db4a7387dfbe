// Prints the direct, typed calls of the user's code.
import type { Call, Supply } from "../model/server.ts";
import type { Maker } from "../model/wiring.ts";
import type { OutputFile } from "./output-file.ts";
import { member } from "./printer.ts";

/** A file in which each instance and per-call provider is in scope under a name. */
export interface Scope {
  readonly file: OutputFile;
  readonly names: ReadonlyMap<Maker, string>;
}

export const callNames = ["args", "call", "typed", "others"] as const;

type CallName = (typeof callNames)[number];

/** The parameter of the arrow function that a supply is taken from. */
function sourceOf({ kind }: Supply): CallName {
  if (kind === "argument" || kind === "arguments") return "args";
  return kind === "typed" || kind === "others" ? kind : "call";
}

export function supplyCode(names: Scope["names"], supply: Supply): string {
  switch (supply.kind) {
    case "arguments":
      return "args";
    case "argument":
      return member("args", supply.name);
    case "answer":
      return member("call.answers", supply.name);
    case "provided":
      return `await call.use(${names.get(supply.maker)})`;
    case "typed":
    case "others":
      return supply.kind;
    default:
      return `call.${supply.kind}`;
  }
}

/** An arrow function that makes a call, with as few of the `offered` parameters as it needs. */
export function arrowCode(
  { file, names }: Scope,
  { callee, supplies }: Call,
  offered: readonly CallName[],
  nullable = false,
): string {
  const used = new Set(supplies.map(sourceOf));
  const parameters = offered
    .slice(0, offered.findLastIndex((name) => used.has(name)) + 1)
    .map((name) => (used.has(name) ? name : `_${name}`));
  const target =
    "instance" in callee
      ? member(names.get(callee.instance) ?? "", callee.method)
      : file.value(callee);
  const call = `${target}(${supplies.map((supply) => supplyCode(names, supply)).join(", ")})`;
  const isAsync = nullable || supplies.some(({ kind }) => kind === "provided");
  const body = nullable ? `(await ${call}) ?? undefined` : call;
  return `${isAsync ? "async " : ""}(${parameters.join(", ")}) => ${body}`;
}
