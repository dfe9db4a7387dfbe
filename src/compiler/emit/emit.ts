// The last pass: from a checked server to its files.
import type { CompiledServer, GeneratedFile } from "../model/compilation.ts";
import {
  makersOf,
  type Operation,
  type Result,
  type Server,
  type Target,
} from "../model/server.ts";
import { isGiven } from "../model/wiring.ts";
import { type Entry, entryOf, manifestOf } from "./manifest.ts";
import { emitRelay } from "./output-file.ts";
import { type Group, type Plan, planOf } from "./plan.ts";
import { emitMain, emitServer } from "./server.ts";
import { emitService } from "./service.ts";

interface Printed {
  readonly setting: string;
  readonly file: GeneratedFile;
}

// In watch mode, an operation that was not read again has the same `result` object as before.
const knownEntries = new WeakMap<Result, Entry>();
const knownServices = new WeakMap<Result, Printed>();

export function emit(server: Server, target: Target, root: string): CompiledServer {
  const plan = planOf(server, target, root);
  const entries = new Map(
    server.operations.map((operation) => [
      operation,
      knownEntries.getOrInsertComputed(operation.result, () => entryOf(operation, root)),
    ]),
  );
  const hasMain = !plan.order.some(isGiven);
  const { obstacles, compiledMain } = target;
  return {
    config: server.config,
    files: [
      ...plan.groups.map((group) => serviceFile(plan, group, entries)),
      emitServer(server, plan),
      ...(plan.hasRelay ? [emitRelay(plan)] : []),
      ...(hasMain ? [emitMain(plan)] : []),
    ],
    manifest: manifestOf(server, plan, entries),
    obstacles,
    ...(hasMain && compiledMain && { compiledMain }),
  };
}

function serviceFile(
  plan: Plan,
  group: Group,
  entries: ReadonlyMap<Operation, Entry>,
): GeneratedFile {
  const keys = makersOf(group.operations).map((maker) => plan.keys.get(maker));
  const { importsSource, needsTypes } = plan.target;
  const setting = JSON.stringify([group.stem, importsSource, needsTypes, plan.hasRelay, keys]);
  const { result } = group.operations[0]!;
  const known = knownServices.get(result);
  const file = known?.setting === setting ? known.file : emitService(plan, group, entries);
  knownServices.set(result, { setting, file });
  return file;
}
