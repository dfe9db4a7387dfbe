// What a user's own code imports. Generated code imports "mcpgen/runtime".
export type { Caller, Elicit } from "./runtime/caller.ts";
export type { Json, JsonObject } from "./runtime/codecs/json.ts";
export { audio, embed, image, resourceLink, text } from "./runtime/content.ts";
export type { Content, Message, ResourceEntry } from "./runtime/content.ts";
export type { Context } from "./runtime/context.ts";
export { ToolError, type CallError } from "./runtime/errors.ts";
export type { Status, ToolInfo } from "./runtime/handle.ts";
export type { Middleware, MiddlewareCall } from "./runtime/middleware.ts";
export type { Mode } from "./runtime/operations.ts";
export type { CallResult, Server } from "./serve/server.ts";
export type { ServerOptions } from "./serve/settings/options.ts";
