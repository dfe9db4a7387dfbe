// The HTTP requests that the fast path leaves. This file does not load the SDK: every legacy
// client opens a GET stream, and that needs none of it.
import type { Caller } from "../../runtime/caller.ts";
import type { Core, Part } from "../core.ts";
import { watchEarlyCancellations } from "./legacy-http/early-cancellations.ts";
import { NoticeStreams } from "./legacy-http/notices.ts";
import type { Posts } from "./posts.ts";
import { refuse } from "./responses.ts";

export interface HttpBridge extends Required<Part> {
  /** @param request - Without its body, which has been parsed. */
  handle(request: Request, caller: Caller, body: unknown): Promise<Response>;
}

export function createHttpBridge(core: Core): HttpBridge {
  const notices = new NoticeStreams(core, resubscribe);
  let posts: Promise<Posts> | undefined;

  async function post(request: Request, caller: Caller, body: unknown): Promise<Response> {
    using early = watchEarlyCancellations(core, request, caller, body);
    posts ??= import("./posts.ts").then(({ Posts }) => new Posts(core));
    return await (await posts).handle(request, caller, body, early.cancelled);
  }

  async function resubscribe(stream: Request, caller: Caller, uri: string): Promise<boolean> {
    const request = new Request(stream.url, { method: "POST", headers: stream.headers });
    request.headers.set("accept", "application/json");
    const id = crypto.randomUUID();
    const body = { jsonrpc: "2.0", id, method: "resources/subscribe", params: { uri } };
    return "result" in ((await (await post(request, caller, body)).json()) as object);
  }

  return {
    async handle(request, caller, body) {
      if (request.method === "GET") return notices.open(request, caller);
      if (request.method === "POST") return post(request, caller, body);
      return refuse(405, "A session holds nothing here, so there is none to end.");
    },
    async drain() {
      notices.close();
      await (await posts)?.drain();
    },
    async [Symbol.asyncDispose]() {
      notices.close();
      await (await posts)?.close();
    },
  };
}
