import { isText, parseBody, refuseSize, type Answer, type Inbound } from "./exchange.ts";

export function webInbound(request: Request): Inbound {
  const { method, headers, signal } = request;
  const url = new URL(request.url);
  return {
    method,
    path: url.pathname,
    isTls: url.protocol === "https:",
    header: (name) => headers.get(name) ?? (name === "host" ? url.host : undefined),
    async body(limit) {
      if (request.bodyUsed)
        throw new Error("The app has read the request's body: pass it a clone.");
      const chunks: Uint8Array[] = [];
      let size = 0;
      for await (const chunk of (request.body ?? []) as AsyncIterable<Uint8Array>) {
        size += chunk.length;
        if (size > limit) throw refuseSize(limit);
        chunks.push(chunk);
      }
      return parseBody(chunks);
    },
    request: (aborts) => new Request(url, { method, headers, signal: aborts ? signal : null }),
    onDisconnect(listener) {
      if (signal.aborted) listener();
      else signal.addEventListener("abort", listener, { once: true });
    },
  };
}

export function toResponse(answer: Answer): Response {
  if (!isText(answer)) return answer;
  return new Response(answer.body || null, { status: answer.status, headers: answer.headers });
}
