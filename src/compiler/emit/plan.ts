// The names that several generated files must agree on.
import { posix } from "node:path";
import { camelCase } from "../model/naming.ts";
import { relativePath } from "../model/paths.ts";
import { type Operation, rootsOf, type Server, type Target } from "../model/server.ts";
import { inBuildOrder, isPerCall, type Maker } from "../model/wiring.ts";

export interface Plan {
  readonly root: string;
  readonly out: string;
  readonly target: Target;
  readonly order: readonly Maker[];
  /** The entries of `services`. */
  readonly keys: ReadonlyMap<Maker, string>;
  readonly groups: readonly Group[];
  /** The files import the runtime through one of their own. */
  readonly hasRelay: boolean;
}

/** The operations of one source file, which become one service file. */
export interface Group {
  readonly file: string;
  readonly stem: string;
  readonly operations: readonly Operation[];
}

/** With fewer service files, one more module costs about what it saves. */
const fewestToRelay = 16;

export function planOf(server: Server, target: Target, root: string): Plan {
  const order = inBuildOrder(rootsOf(server));
  const groups = groupsOf(server, root);
  return {
    root,
    out: server.config.out,
    target,
    order,
    keys: keysOf(order),
    groups,
    hasRelay: groups.length >= fewestToRelay,
  };
}

/** Where two makers make classes of one name, providers go by their own, and then by number. */
function keysOf(order: readonly Maker[]): Map<Maker, string> {
  const replaceable = order.filter((maker) => maker.makes && !isPerCall(maker));
  const byClass = Map.groupBy(replaceable, ({ makes }) => makes?.name);
  const taken = new Set<string>();
  return new Map(
    replaceable.map((maker) => {
      const isAlone = byClass.get(maker.makes?.name)?.length === 1;
      const wanted = camelCase(((isAlone && maker.makes) || maker.source).name);
      return [maker, claim(taken, wanted, "")];
    }),
  );
}

/** A service file is named like its source, with the source's folders where that is not enough. */
function groupsOf({ operations }: Server, root: string): Group[] {
  const byFile = Map.groupBy(operations, ({ file }) => file);
  const stemOf = (path: string): string =>
    path
      .replace(/\.\w+$/, "")
      .replaceAll(/[^\p{L}\p{M}\p{N}._]+/gu, "-")
      .replace(/^[.-]+/, "")
      .normalize();
  const shortStem = (file: string): string => stemOf(posix.basename(file));
  const namesakes = Map.groupBy(byFile.keys(), (file) => shortStem(file).toLowerCase());
  const taken = new Set<string>();
  return [...byFile].map(([file, inFile]) => {
    const isAlone = namesakes.get(shortStem(file).toLowerCase())?.length === 1;
    const wanted = isAlone
      ? shortStem(file)
      : stemOf(relativePath(root, file).replace(/^src\//, ""));
    return { file, stem: claim(taken, wanted || "service", "-"), operations: inFile };
  });
}

/** Letter case does not tell names apart, as it does not on every file system. */
function claim(taken: Set<string>, wanted: string, separator: string): string {
  let name = wanted;
  for (let count = 2; taken.has(name.toLowerCase()); count++)
    name = `${wanted}${separator}${count}`;
  taken.add(name.toLowerCase());
  return name;
}
