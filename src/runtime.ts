// What generated code imports. It may change with the format number, so users' code should not.
export type * from "./runtime/codecs/codec.ts";
export * as decode from "./runtime/codecs/decode.ts";
export * as encode from "./runtime/codecs/encode.ts";
export type * from "./runtime/codecs/json.ts";
export type { Content } from "./runtime/content.ts";
export * from "./runtime/operations.ts";
export * from "./runtime/wiring/recipes.ts";
export * as returns from "./runtime/returns.ts";
export { defineServer, type Definition, type ToolsOf } from "./serve/definition.ts";
export { serveMain } from "./serve/lifecycle/main.ts";
export type { Server } from "./serve/server.ts";
export type { ServerOptions } from "./serve/settings/options.ts";
export { startServer } from "./serve/start.ts";
