// The GET streams on which legacy clients hear of changes.
import type { Caller } from "../../../runtime/caller.ts";
import { messageOf } from "../../../runtime/errors.ts";
import type { Change, Core } from "../../core.ts";
import { sessionHeader } from "../../http/session.ts";
import { catalogOf } from "../../wire/catalog.ts";
import { noticeOf } from "../changes.ts";
import { acceptsOf, refuse } from "../responses.ts";
import { Bookmarks } from "./bookmarks.ts";
import { EventStream } from "./event-stream.ts";
import { isWatched, StoredSession } from "./stored-session.ts";
import { refuseVersion } from "./version.ts";

const mostStreams = 10_000;

/** Makes a `resources/subscribe` for the client that sent this request. True if it took hold. */
export type Resubscribe = (request: Request, caller: Caller, uri: string) => Promise<boolean>;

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
  readonly #bookmarks = new Bookmarks();
  readonly #resubscribe: Resubscribe;

  constructor(core: Core, resubscribe: Resubscribe) {
    this.#core = core;
    this.#resubscribe = resubscribe;
    this.#subscriptions.defer(core.onChange((change) => this.#announce(change)));
    // A notice must go out on only one of a session's streams, so a new one ends the old.
    this.#subscriptions.defer(
      core.store.subscribe("stream", (message) => {
        const [key, id] = message as [string, string];
        const listening = this.#open.get(key);
        if (listening && listening.id !== id) listening.stream.end();
      }),
    );
    if (core.settings.redisUrl) return;
    this.#subscriptions.defer(
      core.store.subscribe("subscription", (message) => {
        const [key, uri, isSubscribed] = message as [string, string, boolean];
        this.#bookmarks.note(key, uri, isSubscribed);
        this.#sendBookmark(key);
      }),
    );
  }

  async open(request: Request, caller: Caller): Promise<Response> {
    const sessionId = request.headers.get(sessionHeader);
    if (!sessionId) return refuse(405, "Method not allowed: a GET needs an Mcp-Session-Id.");
    if (!acceptsOf(request).stream) {
      return refuse(406, "Not Acceptable: Client must accept text/event-stream");
    }
    const refusal = refuseVersion(request);
    if (refusal) return refusal;
    const session = new StoredSession(this.#core.store, caller, sessionId);
    const restored = await this.#restore(request, session);
    if (restored) return this.#listen(request, session, restored);
    return refuse(404, "This session's subscriptions were lost in a restart. Start a new session.");
  }

  close(): void {
    this.#subscriptions.dispose();
    for (const { stream } of this.#open.values()) stream.end();
  }

  /** Gives the subscriptions that a restart had lost, or nothing if not all can be had again. */
  async #restore(request: Request, session: StoredSession): Promise<readonly string[] | undefined> {
    const lost = this.#bookmarks.lost(session.key, request.headers.get("last-event-id"));
    if (lost === "unknown") return undefined;
    for (const uri of lost) {
      if (!(await this.#resubscribe(request, session.caller, uri))) return undefined;
    }
    return lost;
  }

  #listen(request: Request, session: StoredSession, restored: readonly string[]): Response {
    const { key } = session;
    this.#open.get(key)?.stream.end();
    if (this.#subscriptions.disposed) return refuse(503, "The server is shutting down.");
    if (this.#open.size >= mostStreams) {
      return refuse(503, `The server has ${mostStreams} streams open, and takes no more.`);
    }
    const id = crypto.randomUUID();
    const stream = new EventStream(() => this.#open.delete(key));
    this.#open.set(key, { id, session, stream });
    this.#core.store.publish("stream", [key, id]);
    stream.greet();
    this.#sendBookmark(key);
    // They may have changed while the client was away.
    for (const uri of restored) stream.send(noticeOf({ uri }));
    stream.endOn(request.signal);
    return stream.response;
  }

  /** It rides on a ping, which every revision has: not every client takes an event with no message. */
  #sendBookmark(key: string): void {
    const bookmark = this.#bookmarks.of(key);
    if (bookmark === undefined) return;
    const ping = { jsonrpc: "2.0", id: crypto.randomUUID(), method: "ping" };
    this.#open.get(key)?.stream.send(ping, bookmark);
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
