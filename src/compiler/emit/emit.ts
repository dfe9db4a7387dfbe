// The last pass: from a checked server to its files.
import type { CompiledServer } from "../model/compilation.ts";
import type { Server, Target } from "../model/server.ts";
import { isGiven } from "../model/wiring.ts";
import { entryOf, manifestOf } from "./manifest.ts";
import { planOf } from "./plan.ts";
import { emitMain, emitServer } from "./server.ts";
import { emitService } from "./service.ts";

export function emit(server: Server, target: Target, root: string): CompiledServer {
  const plan = planOf(server, target, root);
  const entries = new Map(
    server.operations.map((operation) => [operation, entryOf(operation, root)]),
  );
  const hasMain = !plan.order.some(isGiven);
  const { obstacles, compiledMain } = target;
  return {
    config: server.config,
    files: [
      ...plan.groups.map((group) => emitService(plan, group, entries)),
      emitServer(server, plan),
      ...(hasMain ? [emitMain(plan)] : []),
    ],
    manifest: manifestOf(server, plan, entries),
    obstacles,
    ...(hasMain && compiledMain && { compiledMain }),
  };
}
