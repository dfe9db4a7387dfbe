// The shape of `manifest.json`: a server's whole surface, for review and for the other commands.
import type { Json, JsonObject } from "../../runtime/codecs/json.ts";

/** What the type says of a value, and its schema does not, since not every host would take it. */
export interface Facts {
  /** The numbers, or the one boolean, that it may be. */
  readonly enum?: readonly (number | boolean)[];
  /** What a string stands for, such as `date-time` or `bigint`. */
  readonly encodes?: string;
  readonly positions?: readonly Position[];
  /** The schema of a map's keys. */
  readonly keys?: JsonObject;
  readonly default?: Json;
  /** These three are here where there are several: the schema has only the first. */
  readonly pattern?: readonly string[];
  readonly format?: readonly string[];
  readonly multipleOf?: readonly number[];
}

/** A place in a tuple. */
export interface Position {
  /** Indices into `membersOf` the schema's `items`. */
  readonly takes: readonly number[];
  readonly optional?: true;
  readonly rest?: true;
}

/** By JSON Pointer, such as `/inputSchema/properties/limit`. */
export type FactsByPointer = Readonly<Record<string, Facts>>;

export function pointerTo(parent: string, key: string): string {
  return `${parent}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

/** The members of a union that has no keyword of its own, or else the schema alone. */
export function membersOf<Schema extends object>(schema: Schema): readonly Schema[] {
  return Object.keys(schema).join() === "anyOf" ? (schema as { anyOf: Schema[] }).anyOf : [schema];
}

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
  readonly facts?: FactsByPointer;
  /** The arguments that no comment describes. */
  readonly undescribed?: readonly string[];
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
  readonly facts?: FactsByPointer;
}

export interface Manifest {
  /** Marks the file as ours to overwrite. */
  readonly generator: "mcpgen";
  /** That of the generated code beside it. Format 1 had no `facts` and no `undescribed`. */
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
