// The GET streams on which old-era clients hear of changes.
import type { Caller } from "../../../runtime/caller.ts";
import { messageOf } from "../../../runtime/errors.ts";
import type { Change, Core } from "../../core.ts";
import { sessionHeader } from "../../http/session.ts";
import { catalogOf } from "../../wire/catalog.ts";
import { noticeOf } from "../changes.ts";
import { acceptsOf, refuse } from "../responses.ts";
import { EventStream } from "./event-stream.ts";
import { isWatched, StoredSession } from "./stored-session.ts";
import { refuseVersion } from "./version.ts";

const mostStreams = 10_000;

interface Listening {
  readonly id: string;
  readonly session: StoredSession;
  readonly stream: EventStream;
}

export class NoticeStreams {
  readonly #core: Core;
  /** By the session's key. */
  readonly #open = new Map<string, Listening>();
  readonly #subscriptions = new DisposableStack();

  constructor(core: Core) {
    this.#core = core;
    this.#subscriptions.defer(core.onChange((change) => this.#announce(change)));
    // A notice must go out on only one of a session's streams, so a new one ends the old.
    this.#subscriptions.defer(
      core.store.subscribe("stream", (message) => {
        const [key, id] = message as [string, string];
        const listening = this.#open.get(key);
        if (listening && listening.id !== id) listening.stream.end();
      }),
    );
  }

  open(request: Request, caller: Caller): Response {
    const sessionId = request.headers.get(sessionHeader);
    if (!sessionId) return refuse(405, "Method not allowed: a GET needs an Mcp-Session-Id.");
    if (!acceptsOf(request).stream) {
      return refuse(406, "Not Acceptable: Client must accept text/event-stream");
    }
    return refuseVersion(request) ?? this.#listen(request, caller, sessionId);
  }

  close(): void {
    this.#subscriptions.dispose();
    for (const { stream } of this.#open.values()) stream.end();
  }

  #listen(request: Request, caller: Caller, sessionId: string): Response {
    const { store } = this.#core;
    const session = new StoredSession(store, caller, sessionId);
    const { key } = session;
    this.#open.get(key)?.stream.end();
    if (this.#subscriptions.disposed) return refuse(503, "The server is shutting down.");
    if (this.#open.size >= mostStreams) {
      return refuse(503, `The server has ${mostStreams} streams open, and takes no more.`);
    }
    const id = crypto.randomUUID();
    const stream = new EventStream(() => this.#open.delete(key));
    this.#open.set(key, { id, session, stream });
    store.publish("stream", [key, id]);
    stream.greet();
    stream.endOn(request.signal);
    return stream.response;
  }

  #announce(change: Change): void {
    if (this.#open.size === 0) return;
    if ("list" in change) {
      for (const { stream } of this.#open.values()) stream.send(noticeOf(change));
      return;
    }
    this.#announceUpdate(change.uri).catch((error: unknown) =>
      this.#core.log.write("warn", "cannot tell subscribers", { error: messageOf(error) }),
    );
  }

  async #announceUpdate(uri: string): Promise<void> {
    if (!(await isWatched(this.#core.store, uri))) return;
    const catalog = catalogOf(this.#core);
    const telling = this.#open.values().map(async ({ session, stream }) => {
      const isDue = (await session.has(uri)) && catalog.mayWatch(session.caller, uri);
      if (isDue) stream.send(noticeOf({ uri }));
    });
    await Promise.all(telling);
  }
}
