// What would otherwise take a walk over every operation, on every request.
import type { ServerCapabilities } from "@modelcontextprotocol/server";
import type { Caller } from "../../runtime/caller.ts";
import type { Entry } from "../../runtime/entry.ts";
import type { Resource, Tool } from "../../runtime/operations.ts";
import type { Core } from "../core.ts";
import { capabilitiesOf } from "./capabilities.ts";
import { isTemplate } from "./lists.ts";
import type { Era } from "./plain.ts";
import { UriTemplate, type Variables } from "./uri-template.ts";

/** Servers and proxies refuse longer URLs, too. */
const longestUri = 8192;

interface FoundResource {
  readonly entry: Entry<Resource>;
  readonly args: Variables;
}

const catalogs = new WeakMap<Core, Catalog>();

export function catalogOf(core: Core): Catalog {
  const known = catalogs.get(core);
  if (known?.version === core.registry.version) return known;
  const catalog = new Catalog(core);
  catalogs.set(core, catalog);
  return catalog;
}

class Catalog {
  readonly version: number;
  readonly capabilities: Readonly<Record<Era, ServerCapabilities>>;
  readonly toolsWithHeaders: readonly Entry<Tool>[];
  /** The enabled resources, by their URI or template as written. */
  readonly resources: ReadonlyMap<string, Entry<Resource>>;
  readonly #templates: readonly { entry: Entry<Resource>; template: UriTemplate }[];
  readonly #core: Core;

  constructor(core: Core) {
    const { registry } = core;
    this.#core = core;
    this.version = registry.version;
    this.capabilities = {
      legacy: capabilitiesOf(core, "legacy"),
      modern: capabilitiesOf(core, "modern"),
    };
    this.toolsWithHeaders = registry
      .all("tool")
      .filter((entry) => entry.operation.usesHeaders && core.policy.isPublished(entry));
    const resources = registry.all("resource").filter((entry) => registry.isEnabled(entry));
    this.resources = new Map(resources.map((entry) => [entry.operation.uri, entry]));
    this.#templates = resources
      .filter(isTemplate)
      .map((entry) => ({ entry, template: new UriTemplate(entry.operation.uri) }))
      .sort((a, b) => b.template.literalLength - a.template.literalLength);
  }

  findResource(uri: string): FoundResource | undefined {
    if (uri.length > longestUri) return undefined;
    const fixed = this.resources.get(uri);
    if (fixed && !isTemplate(fixed)) return { entry: fixed, args: {} };
    for (const { entry, template } of this.#templates) {
      const args = template.match(uri);
      if (args) return { entry, args };
    }
    return undefined;
  }

  /** Only a caller who may read a resource may hear that it has changed. */
  mayWatch(caller: Caller, uri: string): boolean {
    const found = this.findResource(uri);
    return found !== undefined && !this.#core.policy.denial(found.entry, caller);
  }
}
