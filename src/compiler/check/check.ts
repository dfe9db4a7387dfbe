// The second pass: what is wrong with a server that could be read.
import { diagnose } from "../diagnostics/catalog.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Server } from "../model/server.ts";
import { checkNames } from "./names.ts";
import { checkResource } from "./resources.ts";
import { checkTags } from "./tags.ts";
import { checkUnusedProviders, checkWiring, checkWorkers } from "./wiring.ts";

export function* check(servers: readonly Server[]): Generator<Diagnostic> {
  for (const server of servers) {
    for (const operation of server.operations) {
      yield* checkTags(operation);
      if (operation.kind === "resource") yield* checkResource(operation);
    }
    yield* checkNames(server);
    yield* checkWiring(server);
    yield* checkWorkers(server);
  }
  yield* checkUnusedProviders(servers);
}

/** Left until there is no other error, any of which could be the cause. */
export function checkNotEmpty(servers: readonly Server[]): Diagnostic[] {
  return servers
    .filter(({ operations }) => operations.length === 0)
    .map(({ config }) =>
      diagnose("nothing-served", undefined, { server: config.name ?? "The server" }),
    );
}
