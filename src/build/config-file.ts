// Reads mcpgen.config.json, and points at each mistake in it.
import type { Node } from "jsonc-parser";
import { diagnose } from "../compiler/diagnostics/catalog.ts";
import type { Diagnostic } from "../compiler/diagnostics/diagnostic.ts";
import type { Span } from "../compiler/model/span.ts";
import { type JsoncError, parseJsoncTree } from "./jsonc.ts";
import { BuildError } from "./problems.ts";

export interface ServerSettings {
  readonly name?: string | undefined;
  readonly instructions?: string | undefined;
  readonly include?: readonly string[] | undefined;
  readonly out?: string | undefined;
}

export interface Settings extends ServerSettings {
  readonly project?: string | undefined;
  readonly servers?: readonly ServerSettings[];
}

const serverKeys = ["name", "instructions", "include", "out"];
const projectKeys = ["$schema", "project", ...serverKeys, "servers"];

export function parseSettings(file: string, text: string): Settings {
  const diagnostics: Diagnostic[] = [];
  const spanOf = ({ offset, length }: Node | JsoncError): Span => ({
    file,
    start: offset,
    end: offset + length,
  });
  const refuse = (node: Node, key: string, expected: string): void => {
    diagnostics.push(diagnose("config-value", spanOf(node), { key, expected }));
  };

  function readString(node: Node, key: string): string {
    if (node.type !== "string" || node.value === "") refuse(node, key, "a string with text in it");
    return node.value as string;
  }

  function readList(node: Node, key: string, readItem: (item: Node) => unknown): unknown[] {
    const items = node.type === "array" ? (node.children ?? []) : [];
    if (items.length === 0) refuse(node, key, "a list with at least one entry");
    return items.map(readItem);
  }

  function readServer(node: Node): Settings {
    const server = readObject(node, "A server", serverKeys);
    if (node.type === "object" && (server.name ?? server.out) === undefined) {
      refuse(node, "A server", "given a `name` or an `out`");
    }
    return server;
  }

  function readValue(node: Node, key: string): unknown {
    if (key === "servers") return readList(node, "`servers`", readServer);
    if (key === "include") return readList(node, "`include`", (item) => readString(item, "A glob"));
    return readString(node, `\`${key}\``);
  }

  function readObject(node: Node, what: string, keys: readonly string[]): Settings {
    const settings: Record<string, unknown> = {};
    if (node.type !== "object") {
      refuse(node, what, "an object");
      return settings;
    }
    for (const property of node.children ?? []) {
      const [name, value] = property.children as [Node, Node];
      const key = name.value as string;
      if (!keys.includes(key)) {
        const values = { key: JSON.stringify(key), keys: keys.join(", ") };
        diagnostics.push(diagnose("config-unknown-key", spanOf(name), values));
      } else if (Object.hasOwn(settings, key)) {
        refuse(name, `\`${key}\``, "given only once");
      } else {
        settings[key] = readValue(value, key);
      }
    }
    return settings;
  }

  const { tree, error } = parseJsoncTree(text);
  if (error) diagnostics.push(diagnose("config-syntax", spanOf(error), error));
  const settings = tree ? readObject(tree, "The configuration", projectKeys) : {};
  if (diagnostics.length > 0) throw new BuildError(diagnostics, new Map([[file, text]]));
  return settings;
}
