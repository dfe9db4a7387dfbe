// Checks of what a server shows to a model.
import type { Manifest, ManifestTool } from "../../compiler/model/manifest.ts";
import { type Finding, type ToolSize, warning } from "./report.ts";

export interface NamedManifest {
  readonly name: string;
  readonly manifest: Manifest;
}

/** Past each of these, some host drops, cuts or refuses tools. */
const limits = { schemaBytes: 5000, descriptionLength: 2048, nameLength: 57, tools: 40 };

const bytesPerToken = 4;

export function* checkDescriptions({ manifest }: NamedManifest): Generator<Finding> {
  for (const { name, source, description, undescribed = [] } of manifest.tools) {
    if (!description) {
      yield warning(
        `The tool ${name} has no description.`,
        `Start the comment of ${source} with one.`,
      );
    }
    for (const argument of undescribed) {
      yield warning(
        `The argument ${argument} of ${name} has no description.`,
        `Add \`@param ${argument} - …\` to ${source}, or a comment to the property.`,
      );
    }
  }
}

export function* checkGuards({ manifest }: NamedManifest): Generator<Finding> {
  for (const { name, mode, source, scopes, confirm } of manifest.tools) {
    if (mode === "read" || scopes.length > 0 || confirm !== undefined) continue;
    yield warning(
      `The ${mode} tool ${name} has neither a scope nor a confirmation.`,
      `Add \`@scope\` or \`@confirm\` to ${source}.`,
    );
  }
}

export function* checkHostLimits({ name: server, manifest }: NamedManifest): Generator<Finding> {
  if (manifest.tools.length > limits.tools) {
    yield warning(
      `${server} has ${manifest.tools.length} tools, and some hosts take only ${limits.tools}.`,
      "Publish fewer with the `tools` setting, or split them with `servers` in mcpgen.config.json.",
    );
  }
  for (const { name, description = "", inputSchema } of manifest.tools) {
    const schemaBytes = bytesOf(inputSchema);
    if (schemaBytes > limits.schemaBytes) {
      yield warning(
        `The input schema of ${name} has ${schemaBytes} bytes, and some hosts cut it at ${limits.schemaBytes}.`,
        "Take a smaller type, such as a `Pick` of this one, or split the tool.",
      );
    }
    if (description.length > limits.descriptionLength) {
      yield warning(
        `The description of ${name} has ${description.length} characters, and some hosts cut it at ${limits.descriptionLength}.`,
        "Shorten it, or move what is for maintainers under `@privateRemarks`.",
      );
    }
    if (server.length + name.length > limits.nameLength) {
      yield warning(
        `The names ${server} and ${name} have over ${limits.nameLength} characters together, which some hosts refuse.`,
        "Shorten the tool's with `@name`, or the server's with `name` in mcpgen.config.json.",
      );
    }
  }
}

/** Hosts give the model a tool's name, description and input schema. */
export function toolSizes({ name: server, manifest }: NamedManifest): ToolSize[] {
  return manifest.tools.map(({ name, description, inputSchema }: ManifestTool) => {
    const bytes = bytesOf({ name, description, inputSchema });
    return { server, name, bytes, tokens: Math.ceil(bytes / bytesPerToken) };
  });
}

function bytesOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}
