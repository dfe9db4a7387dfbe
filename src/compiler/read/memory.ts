// Lets watch mode read again only the operations that an edit can have changed.
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Call, Operation } from "../model/server.ts";
import type { Maker } from "../model/wiring.ts";
import type { Exposed } from "./declarations/discover.ts";
import { affectedFiles, type FileGraph } from "./project/changes.ts";
import type { Makers } from "./wiring/makers.ts";

/** All that came of reading one file's operations. */
export interface FileResult {
  /** One for each that the file exposes, unless it cannot be served. */
  readonly operations: readonly (Operation | undefined)[];
  readonly diagnostics: readonly Diagnostic[];
  readonly doubtful: boolean;
}

/** The results for one server at one reach. */
export class Memory {
  readonly #results = new Map<string, FileResult>();
  #graph: FileGraph = new Map();
  #setting = "";

  /**
   * Forgets whatever may not hold in a new program.
   * @param setting - All else that the results depend on.
   */
  moveTo(graph: FileGraph, setting: string): void {
    const isFresh = this.#results.size === 0 || setting !== this.#setting;
    const affected = isFresh ? "everything" : affectedFiles(this.#graph, graph);
    if (affected === "everything") this.#results.clear();
    else for (const path of affected) this.#results.delete(path);
    this.#graph = graph;
    this.#setting = setting;
  }

  recall(path: string, read: () => FileResult): FileResult {
    return this.#results.getOrInsertComputed(path, read);
  }
}

/** The graph of makers is always read afresh, so an operation is tied to the current one. */
export function withMakers(
  operation: Operation,
  { owner, source }: Exposed,
  makers: Makers,
): Operation {
  const current = (old: Maker): Maker =>
    makers.providers.find(
      (each) =>
        each.source.file === old.source.file && each.source.exported === old.source.exported,
    ) ?? old;
  const tie = ({ callee, supplies }: Call): Call => ({
    callee:
      owner && "instance" in callee
        ? { ...callee, instance: makers.instanceOf(owner, source) }
        : callee,
    supplies: supplies.map((supply) =>
      supply.kind === "provided" ? { ...supply, maker: current(supply.maker) } : supply,
    ),
  });
  return {
    ...operation,
    call: tie(operation.call),
    list: operation.list && tie(operation.list),
    completers: new Map(operation.completers.entries().map(([name, call]) => [name, tie(call)])),
  };
}
