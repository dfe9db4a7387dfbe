// The shape of `manifest.json`: a server's whole surface, for review and for the other commands.
import type { JsonObject } from "../../runtime/codecs/json.ts";

export interface ManifestOperation {
  readonly name: string;
  readonly title?: string;
  readonly description?: string;
  /** `src/tickets.ts#Tickets.search`: from the project's root, with no line, which would churn. */
  readonly source: string;
  readonly scopes: readonly string[];
  readonly confirm?: string;
  readonly timeout?: string;
  readonly rateLimit?: string;
  /** The codes of its `@throws` classes. */
  readonly errors?: readonly string[];
  /** The fields named in `@reveals`. */
  readonly reveals?: readonly string[];
  /** The schema of each `Elicit` parameter. */
  readonly forms?: Readonly<Record<string, JsonObject>>;
  /** Its arguments, or a template's variables. */
  readonly inputSchema: JsonObject;
  readonly returns: "text" | "nothing" | "content" | "object" | "value" | "body" | "messages";
  readonly outputSchema?: JsonObject;
}

export interface ManifestTool extends ManifestOperation {
  readonly mode: "read" | "write" | "execute";
  readonly idempotent?: true;
  readonly nonDestructive?: true;
  readonly closedWorld?: true;
  readonly task?: "optional" | "required";
  readonly worker?: true;
}

export interface ManifestResource extends ManifestOperation {
  readonly uri: string;
  readonly mimeType?: string;
}

export interface ManifestVariable {
  readonly name: string;
  readonly description?: string;
  readonly required: boolean;
  /** Its name or its parameter's looks like a secret's. */
  readonly secret: boolean;
  readonly schema: JsonObject;
}

export interface Manifest {
  /** Marks the file as ours to overwrite. */
  readonly generator: "mcpgen";
  readonly format: number;
  /** Only where the build sets it; otherwise the name is package.json's. */
  readonly name?: string;
  readonly instructions?: string;
  readonly tools: readonly ManifestTool[];
  readonly resources: readonly ManifestResource[];
  readonly prompts: readonly ManifestOperation[];
  readonly variables: readonly ManifestVariable[];
  /** The entries of `services`. With a required one, there is no `main.ts`. */
  readonly services: readonly { readonly key: string; readonly required: boolean }[];
}
