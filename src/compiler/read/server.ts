// Reads one server from what was discovered in its files.
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { ServerConfig } from "../model/compilation.ts";
import type { Server } from "../model/server.ts";
import { Claims } from "./comments/claims.ts";
import { discover, type Discovered, type Exposed, type Provider } from "./declarations/discover.ts";
import { type FileResult, type Memory, withMakers } from "./memory.ts";
import type { ServerReading } from "./operations/inputs.ts";
import { Links } from "./operations/links.ts";
import { readOperation } from "./operations/operation.ts";
import type { Reading } from "./reading.ts";
import { createTypeReader } from "./types/reader.ts";
import { Makers } from "./wiring/makers.ts";

export function readServer(
  reading: Reading,
  claims: Claims,
  memory: Memory,
  config: ServerConfig,
  files: ReadonlyMap<string, Discovered>,
): Server {
  const discovered = [...files.values()];
  const providers = discovered.flatMap((each) => each.providers);
  const makers = new Makers(reading, claims, providers);
  const allMakers = makersWithOutsiders(reading, config, providers);
  const links = new Links(discovered.flatMap((each) => each.exposed));

  const operations = [...files].flatMap(([path, { exposed }]) => {
    const result = memory.recall(path, () =>
      readFile({ ...reading, makers, allMakers, links }, exposed),
    );
    result.diagnostics.forEach(reading.report);
    if (result.doubtful) reading.doubt();
    return exposed.flatMap((each, index) => {
      const operation = result.operations[index];
      return operation ? [withMakers(operation, each, makers)] : [];
    });
  });
  return { config, operations, providers: makers.providers, options: makers.options };
}

/** Each file has its own type reader, so that what it gives does not depend on the others. */
function readFile(reading: ServerReading, exposed: readonly Exposed[]): FileResult {
  const diagnostics: Diagnostic[] = [];
  let doubtful = false;
  const report = (diagnostic: Diagnostic): void => void diagnostics.push(diagnostic);
  const doubt = (): void => void (doubtful = true);
  const link = (target: string): string | undefined => reading.links.wireName(target);
  const { program, partial, lax, usesLibraries } = reading;
  const types = createTypeReader(program, { report, link, partial, lax, usesLibraries });
  const operations = exposed.map((each) =>
    readOperation({ ...reading, types, report, doubt }, each),
  );
  return { operations, diagnostics, doubtful: doubtful || types.incomplete };
}

/** A per-call provider outside `include` is not used, but its type must not become an argument. */
function makersWithOutsiders(
  reading: Reading,
  config: ServerConfig,
  providers: readonly Provider[],
): Makers | undefined {
  const { candidates, providing } = reading.project.sources;
  const included = new Set(candidates.get(config));
  const quiet = { ...reading, report: () => {}, doubt: () => {} };
  const claims = new Claims(quiet);
  const outsiders = providing.flatMap((path) => {
    const file = included.has(path) ? undefined : reading.program.getSourceFile(path);
    return file ? discover(quiet, claims, file).providers : [];
  });
  return outsiders.length > 0 ? new Makers(quiet, claims, [...providers, ...outsiders]) : undefined;
}
