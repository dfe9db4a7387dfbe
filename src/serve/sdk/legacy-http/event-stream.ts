/** Under the idle time that proxies allow. */
const keepAliveMs = 15_000;

/** A reader that is this far behind is taken to be gone. */
const mostUnreadBytes = 32 * 1024 * 1024;

const utf8 = new TextEncoder();

/** A response of server-sent events, each a JSON-RPC message. */
export class EventStream {
  readonly response: Response;
  readonly #timer = setInterval(() => this.#write(": keepalive\n\n"), keepAliveMs).unref();
  readonly #onEnd: () => void;
  #controller: ReadableStreamDefaultController<Uint8Array> | undefined;

  /** @param onEnd - Called once, whichever side ends it. */
  constructor(onEnd: () => void) {
    this.#onEnd = onEnd;
    const body = new ReadableStream<Uint8Array>(
      { start: (controller) => void (this.#controller = controller), cancel: () => this.#ended() },
      { highWaterMark: mostUnreadBytes, size: (chunk) => chunk.length },
    );
    const headers = {
      "content-type": "text/event-stream",
      "cache-control": "no-cache, no-transform",
      "x-accel-buffering": "no",
    };
    this.response = new Response(body, { headers });
  }

  /** @param id - What the client sends back as `Last-Event-ID`, when it reconnects. */
  send(message: object, id?: string): void {
    const idLine = id === undefined ? "" : `id: ${id}\n`;
    this.#write(`event: message\n${idLine}data: ${JSON.stringify(message)}\n\n`);
  }

  /** Some servers send the headers only with the first bytes. */
  greet(): void {
    this.#write(": open\n\n");
  }

  endOn(signal: AbortSignal): void {
    if (signal.aborted) this.end();
    else signal.addEventListener("abort", () => this.end(), { once: true });
  }

  end(): void {
    this.#controller?.close();
    this.#ended();
  }

  #write(text: string): void {
    if ((this.#controller?.desiredSize ?? 0) <= 0) return this.end();
    this.#controller?.enqueue(utf8.encode(text));
  }

  #ended(): void {
    if (!this.#controller) return;
    this.#controller = undefined;
    clearInterval(this.#timer);
    this.#onEnd();
  }
}
