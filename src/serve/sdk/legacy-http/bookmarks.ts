// Without Redis, a restart forgets every subscription. So the client keeps a copy: its stream
// carries the list as an event's id, which it sends back as `Last-Event-ID` when it reconnects.
// That needs no signature, as each URI is subscribed to afresh, through the pipeline.
import { ExpiringMap } from "../../store/expiring-map.ts";
import { keptMs } from "./stored-session.ts";

/** Proxies allow few kilobytes of headers. */
const mostBytes = 2048;

const mostSessions = 10_000;

interface List {
  /** Tells this process's list from one that an earlier process kept for the session. */
  readonly id: string;
  /** `undefined` once they are too many for a bookmark. */
  uris: Set<string> | undefined;
}

export class Bookmarks {
  /** By the session's key. */
  readonly #lists = new ExpiringMap<List>(mostSessions);

  note(key: string, uri: string, isSubscribed: boolean): void {
    const list = this.#lists.get(key) ?? { id: crypto.randomUUID(), uris: new Set() };
    list.uris?.[isSubscribed ? "add" : "delete"](uri);
    if (pack(list).length > mostBytes) list.uris = undefined;
    this.#lists.set(key, list, keptMs);
  }

  /** `undefined` for a session that has never subscribed. */
  of(key: string): string | undefined {
    const list = this.#lists.get(key);
    return list && pack(list);
  }

  /** The URIs in a client's bookmark that this process has not been told of. */
  lost(key: string, bookmark: string | null): readonly string[] | "unknown" {
    const [id, uris] = unpack(bookmark ?? "");
    if (typeof id !== "string" || id === this.#lists.get(key)?.id) return [];
    return Array.isArray(uris) ? uris.map(String) : "unknown";
  }
}

function pack({ id, uris }: List): string {
  return Buffer.from(JSON.stringify([id, uris && [...uris]])).toString("base64url");
}

/** Gives nothing for an id that is not ours. */
function unpack(bookmark: string): unknown[] {
  if (bookmark.length > mostBytes) return [];
  try {
    return [...(JSON.parse(Buffer.from(bookmark, "base64url").toString()) as unknown[])];
  } catch {
    return [];
  }
}
