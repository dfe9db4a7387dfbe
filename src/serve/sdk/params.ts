// The params of the requests that run a method. The SDK's parsed copy would lack an argument such
// as `__proto__`, which is to be refused, and making it costs more than the pipeline does.
import {
  specTypeSchemas,
  type StandardSchemaV1,
  type StandardSchemaV1Sync,
} from "@modelcontextprotocol/server";
import { isRecord } from "../../runtime/codecs/json.ts";
import { isTexts } from "../wire/reads.ts";

type Params = Readonly<Record<string, unknown>>;

const { CallToolRequestParams, GetPromptRequestParams, ReadResourceRequestParams } =
  specTypeSchemas;

export const paramsAsSent: ReadonlyMap<string, StandardSchemaV1> = new Map([
  ["tools/call", asSent(CallToolRequestParams, isNamedWith(isRecord))],
  ["prompts/get", asSent(GetPromptRequestParams, isNamedWith(isTexts))],
  ["resources/read", asSent(ReadResourceRequestParams, ({ uri }) => typeof uri === "string")],
]);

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

function isNamedWith(fits: (args: unknown) => boolean): (params: Params) => boolean {
  return ({ name, arguments: args = {} }) => typeof name === "string" && fits(args);
}
