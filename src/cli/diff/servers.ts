import type { Preview } from "../../build/build.ts";
import type { ProjectConfig, ServerConfig } from "../../compiler/model/compilation.ts";
import type { Manifest } from "../../compiler/model/manifest.ts";
import type { Baseline } from "./baseline.ts";

export interface ServerPair {
  readonly server: ServerConfig;
  readonly before: Manifest | undefined;
  readonly after: Manifest | undefined;
}

/** Each server with its former self, which is known by its name if its folder has changed. */
export async function pairServers(
  baseline: Baseline,
  current: Preview["compiled"],
  { isPartial }: ProjectConfig,
): Promise<ServerPair[]> {
  const gone = await baseline.goneManifests();
  const claim = (name: string | undefined): Manifest | undefined => {
    const [out, manifest] = gone.entries().find(([, it]) => it.name === name) ?? [];
    if (out) gone.delete(out);
    return manifest;
  };

  const pairs: ServerPair[] = [];
  for (const { config, manifest } of current) {
    const before = (await baseline.manifestIn(config.out)) ?? claim(manifest.name);
    pairs.push({ server: config, before, after: manifest });
  }
  for (const [out, before] of isPartial ? [] : gone) {
    const server = { out, ...(before.name && { name: before.name }) };
    pairs.push({ server, before, after: undefined });
  }
  return pairs;
}
