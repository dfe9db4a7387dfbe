import type { IncomingMessage, ServerResponse } from "node:http";
import { isText, parseBody, Refusal, refuseSize, type Answer, type Inbound } from "./exchange.ts";

/** What Express adds. */
type FrameworkRequest = IncomingMessage & { body?: unknown; originalUrl?: string };

export class NodeInbound implements Inbound {
  readonly method: string;
  readonly path: string;
  readonly #request: FrameworkRequest;
  readonly #response: ServerResponse;
  readonly #target: string;

  constructor(request: FrameworkRequest, response: ServerResponse) {
    this.#request = request;
    this.#response = response;
    this.#target = request.originalUrl ?? request.url ?? "/";
    this.method = request.method ?? "GET";
    const query = this.#target.indexOf("?");
    this.path = query === -1 ? this.#target : this.#target.slice(0, query);
  }

  get isTls(): boolean {
    return "encrypted" in this.#request.socket;
  }

  header(name: string): string | undefined {
    return this.#request.headers[name] as string | undefined;
  }

  body(limit: number): Promise<unknown> {
    const request = this.#request;
    if (request.readableEnded) return Promise.try(parsedByFramework, request.body);
    return new Promise((resolve, reject) => {
      const chunks: Buffer[] = [];
      let size = 0;
      request.on("data", (chunk: Buffer) => {
        // The rest is read and dropped: closing now would lose the client its answer.
        if (size > limit) return;
        size += chunk.length;
        if (size > limit) reject(refuseSize(limit));
        else chunks.push(chunk);
      });
      request.on("error", () => reject(new Refusal(400, "The request ended early.")));
      request.on("end", () => {
        try {
          if (size <= limit) resolve(parseBody(Buffer.concat(chunks).toString()));
        } catch (refusal) {
          reject(refusal as Refusal);
        }
      });
    });
  }

  request(aborts: boolean): Request {
    const base = `${this.isTls ? "https" : "http"}://${this.header("host") ?? "localhost"}`;
    const url = URL.parse(this.#target, base);
    if (!url) throw new Refusal(400, "The Host header or the path is not valid.");
    // HTTP/2's pseudo-headers are not valid in Headers.
    const headers = Object.entries(this.#request.headers)
      .filter(([name]) => !name.startsWith(":"))
      .map(([name, value]): [string, string] => [name, String(value)]);
    if (!aborts) return new Request(url, { method: this.method, headers });
    const controller = new AbortController();
    const request = new Request(url, { method: this.method, headers, signal: controller.signal });
    // Naming the request keeps it alive: once collected, it would stop following the signal.
    this.onDisconnect(() => request.signal.aborted || controller.abort());
    return request;
  }

  onDisconnect(listener: () => void): void {
    const response = this.#response;
    if (response.closed) listener();
    else response.on("close", () => response.writableEnded || listener());
  }
}

function parsedByFramework(body: unknown): unknown {
  if (body instanceof Uint8Array) return parseBody(Buffer.from(body).toString());
  return typeof body === "string" || body === undefined ? parseBody(body ?? "") : body;
}

export function sendAnswer(response: ServerResponse, answer: Answer): void {
  if (isText(answer)) {
    const length = Buffer.byteLength(answer.body);
    response.writeHead(answer.status, { ...answer.headers, "content-length": length });
    response.end(answer.body);
    return;
  }
  response.writeHead(answer.status, [...answer.headers].flat());
  if (!answer.body) return void response.end();
  // What is ready at once, often the whole body, leaves in one write.
  response.cork();
  setImmediate(() => response.writableEnded || response.uncork());
  // A stream may stay silent for long, and the client waits for the headers.
  response.flushHeaders();
  const { Readable, pipeline } = process.getBuiltinModule("node:stream");
  pipeline(Readable.fromWeb(answer.body), response, () => {});
}
