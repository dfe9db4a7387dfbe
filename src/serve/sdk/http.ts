// The HTTP requests that the fast path leaves. This file does not load the SDK: every old-era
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
  const notices = new NoticeStreams(core);
  let posts: Promise<Posts> | undefined;

  return {
    async handle(request, caller, body) {
      if (request.method === "GET") return notices.open(request, caller);
      if (request.method !== "POST") {
        return refuse(405, "A session holds nothing here, so there is none to end.");
      }
      using early = watchEarlyCancellations(core, request, caller, body);
      posts ??= import("./posts.ts").then(({ Posts }) => new Posts(core));
      return await (await posts).handle(request, caller, body, early.cancelled);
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
