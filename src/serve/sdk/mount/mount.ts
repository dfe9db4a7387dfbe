import type { AuthInfo, McpServer, Tool } from "@modelcontextprotocol/server";
import type { Caller } from "../../../runtime/caller.ts";
import type { ServerHandle } from "../../../runtime/handle.ts";
import { makeCaller, type Core } from "../../core.ts";
import { generated } from "../../generated-server.ts";
import { catalogOf } from "../../wire/catalog.ts";
import type { Client } from "../client.ts";
import { maskedError } from "../errors.ts";
import { callTool, checkHeadersOf, listTools } from "../handlers/tools.ts";
import { internalsOf, type Line, type RequestHandler } from "./line.ts";
import { v1Line } from "./v1.ts";
import { v2Line } from "./v2.ts";

/** An `McpServer` of either line. The type is loose, so that a project needs only one of them. */
export interface SdkMcpServer {
  readonly server: object;
  registerTool(...parameters: never[]): unknown;
}

const anonymous = makeCaller({ id: "anonymous" });

/**
 * Adds a generated server's tools to an `McpServer`, beside those written by hand.
 * Call it before `connect`. Modes, scopes, limits and middleware hold as they do anywhere.
 */
export function mount(server: ServerHandle, sdkServer: SdkMcpServer): void {
  const core = generated(server).serving();
  const sdk = sdkServer as McpServer;
  refuseClashes(core, internalsOf(sdk).toolNames);
  // An McpServer sets up its handlers when it gets its first tool.
  sdk.registerTool("mcpgen-mount", {}, () => ({ content: [] })).remove();

  if ("projectCallToolResult" in sdkServer.server) {
    const { toolsWithHeaders } = catalogOf(core);
    for (const entry of toolsWithHeaders) checkHeadersOf(sdk, entry);
    wrapHandlers(core, sdk, () => v2Line(sdk), new Set(toolsWithHeaders.map(({ name }) => name)));
  } else {
    wrapHandlers(core, sdk, () => v1Line(sdkServer), new Set());
  }
  announceChanges(core, new WeakRef(sdk));
  core.part(warnOfUnmounted);
}

/** A part, so that it speaks once, however many SDK servers the app makes. */
function warnOfUnmounted({ registry, log }: Core): object {
  const names = [...registry.all("resource"), ...registry.all("prompt")].map(({ name }) => name);
  const message = "mount serves only tools, and leaves out these resources and prompts";
  if (names.length > 0) log.write("warn", message, { names });
  return {};
}

/** @param standIns - Registered with the SDK only to have their headers checked. */
function wrapHandlers<Context>(
  core: Core,
  sdk: McpServer,
  makeLine: () => Line<Context>,
  standIns: ReadonlySet<string>,
): void {
  const { handlers } = internalsOf<Context>(sdk);
  const listOwn = handlers.get("tools/list") as RequestHandler<Context>;
  const callOwn = handlers.get("tools/call") as RequestHandler<Context>;
  const line = makeLine();
  const clientOf = (context: Context): Client => ({
    core,
    channel: "http",
    caller: callerOf(line.authInfoOf(context)),
    capabilities: () => sdk.server.getClientCapabilities(),
    isMounted: true,
  });

  handlers.set("tools/list", async (request, context) => {
    const result = await listOwn(request, context);
    const own = (result.tools as Tool[]).filter(({ name }) => !standIns.has(name));
    refuseClashes(
      core,
      own.map(({ name }) => name),
    );
    return { ...result, tools: [...own, ...listTools(clientOf(context)).tools] };
  });
  handlers.set("tools/call", (request, context) => {
    const name = request.params?.name as string;
    const isOurs = core.pipeline.findTool(name, "http") !== undefined || standIns.has(name);
    if (!isOurs) return callOwn(request, context);
    return line.call(request, context, (params, mcp) =>
      callTool(clientOf(context), params, mcp).catch((thrown: unknown) => {
        throw maskedError(core, thrown);
      }),
    );
  });
}

function callerOf(authInfo: AuthInfo | undefined): Caller {
  if (!authInfo) return anonymous;
  const { clientId, scopes, extra: claims = {} } = authInfo;
  // Many people may share one OAuth client.
  const id = typeof claims.sub === "string" ? claims.sub : clientId;
  // `*` means every scope only in our own settings: some issuers grant any word that is asked for.
  return makeCaller({ id, scopes: scopes.filter((scope) => scope !== "*"), claims });
}

function refuseClashes(core: Core, ownNames: readonly string[]): void {
  const names = ownNames.filter((name) => core.pipeline.findTool(name, "http")).join(", ");
  if (names === "") return;
  throw new Error(
    `Both the McpServer and the generated server have ${names}. Remove one, or rename it.`,
  );
}

const collected = new FinalizationRegistry<() => void>((unsubscribe) => unsubscribe());

/** Holds the SDK's server weakly, as an app may make one for every request. */
function announceChanges(core: Core, sdk: WeakRef<McpServer>): void {
  const unsubscribe = core.onChange((change) => {
    const { server } = sdk.deref() ?? {};
    if (!server?.transport || !("list" in change) || change.list !== "tool") return;
    server.sendToolListChanged().catch(() => {});
  });
  collected.register(sdk.deref() as McpServer, unsubscribe);
}
