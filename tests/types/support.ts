import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { compileFiles, everything, importFile, writeOutput } from "../compiler/support.ts";

export const strictest = {
  module: "nodenext",
  target: "esnext",
  lib: ["esnext"],
  types: ["node"],
  skipLibCheck: true,
  allowImportingTsExtensions: true,
  declaration: true,
  emitDeclarationOnly: true,
  outDir: "declarations",
  strict: true,
  exactOptionalPropertyTypes: true,
  noPropertyAccessFromIndexSignature: true,
  noUncheckedIndexedAccess: true,
};

/** Compiles a project, and starts its server in this process. */
export async function serve(sources, compilerOptions = strictest) {
  const files = typeof sources === "string" ? { "tools.ts": sources } : sources;
  const compilation = compileFiles({
    "tsconfig.json": JSON.stringify({ compilerOptions }),
    ...files,
  });
  writeOutput(compilation);
  const { root } = compilation;
  const { createServer } = await importFile(root, "generated/server.ts");
  const server = await createServer({ ...everything, logLevel: "silent" });
  const tools = Object.fromEntries(
    compilation.server.manifest.tools.map((tool) => [tool.name, tool]),
  );
  return { root, tools, call: (name, args = {}) => server.execute(name, args) };
}

const options = {
  strict: true,
  strictRequired: false,
  multipleOfPrecision: 9,
  ownProperties: true,
  code: { optimize: false },
};
const drafts = [new Ajv(options), new Ajv2020(options)].map((ajv) =>
  addFormats(ajv).addKeyword("x-mcp-header"),
);

/** Gives Ajv's complaints about a value under both drafts: none, if it is valid. */
export function oracle(schema) {
  const validators = drafts.map((ajv) => ajv.compile(schema));
  for (const ajv of drafts) ajv.removeSchema(schema);
  return (value) => validators.flatMap((validate) => (validate(value) ? [] : validate.errors));
}

const inputKeywords =
  `type description properties required additionalProperties items anyOf enum $ref $defs
  minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength pattern format
  minItems maxItems uniqueItems x-mcp-header`.split(/\s+/);
const outputKeywords = inputKeywords.slice(0, inputKeywords.indexOf("minimum"));

/** What a host would refuse or mangle in a tool's schemas. */
export function hostFaults({ inputSchema, outputSchema }) {
  const faultsOf = (schema, keywords) => {
    if (typeof schema !== "object" || Array.isArray(schema))
      return ["a boolean or a list as a schema"];
    const { properties = {}, $defs = {}, anyOf = [], items, additionalProperties } = schema;
    const inner = [
      ...Object.values(properties),
      ...Object.values($defs),
      ...anyOf,
      items,
      additionalProperties,
    ];
    return [
      ...Object.keys(schema).filter((keyword) => !keywords.includes(keyword)),
      Array.isArray(schema.type) && "a list of types",
      schema.type === "array" && !items && "an array without items",
      schema.enum?.some((value) => typeof value !== "string") && "an enum of other than strings",
      ...inner.flatMap((each) => (each === undefined ? [] : faultsOf(each, keywords))),
    ].filter(Boolean);
  };
  const rootFaults = (schema, keywords) =>
    schema.type === "object" && schema.properties && schema.required && !schema.anyOf
      ? faultsOf(schema, keywords)
      : ["a root that is no plain object"];
  return [
    ...rootFaults(inputSchema, inputKeywords),
    ...(outputSchema ? rootFaults(outputSchema, outputKeywords) : []),
  ];
}
