// The params of the requests that run a method. The SDK's parsed copy would lack an argument such
// as `__proto__`, which is to be refused, and making it costs more than the pipeline does.
import {
  specTypeSchemas,
  type StandardSchemaV1,
  type StandardSchemaV1Sync,
} from "@modelcontextprotocol/server";
import { isRecord } from "../../runtime/codecs/json.ts";

type Params = Readonly<Record<string, unknown>>;

const { CallToolRequestParams, GetPromptRequestParams, ReadResourceRequestParams } =
  specTypeSchemas;

export const paramsAsSent: ReadonlyMap<string, StandardSchemaV1> = new Map([
  ["tools/call", asSent(CallToolRequestParams, (params) => isNamed(params, () => true))],
  ["prompts/get", asSent(GetPromptRequestParams, isPlainPrompt)],
  ["resources/read", asSent(ReadResourceRequestParams, isPlainRead)],
]);

export function isPlainPrompt(params: Params): boolean {
  return isNamed(params, isText);
}

export function isPlainRead({ uri }: Params): boolean {
  return isText(uri);
}

/** What is plainly well-formed passes. The SDK's schema has the verdict on the rest. */
function asSent(
  schema: StandardSchemaV1Sync,
  isPlain: (params: Params) => boolean,
): StandardSchemaV1 {
  const validate = (value: unknown): StandardSchemaV1.Result<unknown> => {
    const checked = isPlain(value as Params) ? undefined : schema["~standard"].validate(value);
    return checked?.issues ? checked : { value };
  };
  return { "~standard": { version: 1, vendor: "mcpgen", validate } };
}

function isNamed(
  { name, arguments: args = {} }: Params,
  fits: (value: unknown) => boolean,
): boolean {
  return isText(name) && isRecord(args) && Object.values(args).every(fits);
}

function isText(value: unknown): boolean {
  return typeof value === "string";
}
