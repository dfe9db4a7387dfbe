import { isText, parseBody, refuseSize, type Answer, type Inbound } from "./exchange.ts";

/** Node's adapters make a request's `signal` and `body` when first read, so these are read last. */
export class WebInbound implements Inbound {
  readonly method: string;
  readonly path: string;
  readonly isTls: boolean;
  readonly #request: Request;
  readonly #url: URL;

  constructor(request: Request) {
    this.#request = request;
    this.#url = new URL(request.url);
    this.method = request.method;
    this.path = this.#url.pathname;
    this.isTls = this.#url.protocol === "https:";
  }

  header(name: string): string | undefined {
    return this.#request.headers.get(name) ?? (name === "host" ? this.#url.host : undefined);
  }

  async body(limit: number): Promise<unknown> {
    const request = this.#request;
    if (request.bodyUsed) throw new Error("The app has read the request's body: pass it a clone.");
    // A stated length has been checked, but says nothing of a body that the app has unpacked.
    const isBounded = this.header("content-length") && !this.header("content-encoding");
    const text = await (isBounded ? request.text() : readAtMost(request, limit));
    if (text.length > limit) throw refuseSize(limit);
    return parseBody(text);
  }

  request(aborts: boolean): Request {
    const { method, headers } = this.#request;
    return new Request(this.#url, {
      method,
      headers,
      signal: aborts ? this.#request.signal : null,
    });
  }

  onDisconnect(listener: () => void): void {
    const { signal } = this.#request;
    if (signal.aborted) listener();
    else signal.addEventListener("abort", listener, { once: true });
  }
}

async function readAtMost({ body }: Request, limit: number): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > limit) throw refuseSize(limit);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

export function toResponse(answer: Answer): Response {
  if (!isText(answer)) return answer;
  return new Response(answer.body || null, { status: answer.status, headers: answer.headers });
}
