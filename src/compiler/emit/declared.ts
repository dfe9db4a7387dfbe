// Prints the types of the generated exports, which `isolatedDeclarations` does not let `tsc` infer.
import type { Operation } from "../model/server.ts";
import type { OutputFile } from "./output-file.ts";
import { objectOf } from "./printer.ts";

const rowTypes = { tool: "Tool", resource: "Resource", prompt: "Prompt" } as const;

/** What a service file's function returns. Its codecs must have been printed. */
export function tablesType(file: OutputFile, operations: readonly Operation[]): string {
  const tables = [...Map.groupBy(operations, ({ kind }) => kind)].map(([kind, ofKind]) => {
    const rows = ofKind.map((operation) => [operation.name, rowType(file, operation)] as const);
    return [`${kind}s`, objectOf(rows, "tall")] as const;
  });
  return objectOf(tables, "tall");
}

function rowType(file: OutputFile, operation: Operation): string {
  const row = file.runtimeType(rowTypes[operation.kind]);
  if (operation.kind !== "tool") return row;
  return `${row}<${file.codecs.sentType(operation.input)}, ${dataType(file, operation)}>`;
}

function dataType(file: OutputFile, { result }: Operation): string {
  if (result.shape) return file.codecs.encodedType(result.shape);
  if (result.kind === "content") return `${file.runtimeType("Content")}[]`;
  return result.kind === "text" ? "string" : "null";
}

/** The types of `definition` and of what `createServer` gives, from the service files' functions. */
export function serverTypes(file: OutputFile, functions: readonly string[]) {
  const name = file.name("Tables");
  const results = functions.map((each) => `ReturnType<typeof ${each}>`);
  file.add(`type ${name} = ${results.join(" | ") || "never"};`);
  return {
    definition: `${file.runtimeType("Definition")}<${name}>`,
    server: `Promise<${file.runtimeType("Server")}<${file.runtimeType("ToolsOf")}<${name}>>>`,
  };
}
