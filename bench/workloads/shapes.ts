// Types that are hard on a compiler, at any size.
import type { Files } from "../harness/project.ts";

const times = <Item>(count: number, make: (index: number) => Item) =>
  Array.from({ length: count }, (_, index) => make(index));

/** A tool that takes a list of a union with this many members. */
export function wideUnion(members: number): Files {
  const union = times(members, (index) => `  | { kind: "kind${index}"; value${index}: number }`);
  return {
    "src/events.ts": `export type Event =
${union.join("\n")};

/** @tool read */
export function countEvents(events: Event[]): { count: number } {
  return { count: events.length };
}
`,
  };
}

/** Each level uses the next one twice, so writing it out in full would double at each level. */
export function sharedType(levels: number): Files {
  const types = times(
    levels,
    (level) =>
      `export interface Level${level} { left: Level${level + 1}; right: Level${level + 1} }`,
  );
  return {
    "src/levels.ts": `${types.join("\n")}
export interface Level${levels} { value: number }

/** @tool read */
export function echo(top: Level0): Level0 {
  return top;
}
`,
  };
}

/** Modules that import each other and hold no tool: the rest of a large code base. */
export function bystanders(count: number): Files {
  const module = (
    index: number,
  ) => `${index > 0 ? `import type { Order${index - 1} } from "./order${index - 1}.ts";` : ""}

/** An order, as stored. */
export interface Order${index} {
  id: string;
  lines: { product: string; quantity: number; price: number }[];
  ${index > 0 ? `previous?: Order${index - 1}["id"];` : ""}
}

/** Adds up an order. */
export function total${index}(order: Order${index}): number {
  return order.lines.reduce((sum, line) => sum + line.quantity * line.price, 0);
}
`;
  return Object.fromEntries(times(count, (index) => [`src/app/order${index}.ts`, module(index)]));
}
