import { queueFull, retentionMs, type Filed, type Room } from "../task-queue.ts";
import type { Link } from "./link.ts";

// The keys are a task's record, then the sets of its owner's open tasks and of all, by expiry.
// The arguments are its id, its revision, the record, and how long to keep it.
const keep = `
redis.call("HSET", KEYS[1], "revision", ARGV[2], "task", ARGV[3])
redis.call("PEXPIRE", KEYS[1], ARGV[4])`;

const free = `for set = 2, #KEYS do redis.call("ZREM", KEYS[set], ARGV[1]) end`;

const createScript = `
local now = tonumber(ARGV[7])
for set = 2, 3 do
  local room = tonumber(ARGV[set + 3])
  if redis.call("ZCARD", KEYS[set]) >= room then
    redis.call("ZREMRANGEBYSCORE", KEYS[set], 0, now)
    if redis.call("ZCARD", KEYS[set]) >= room then return set == 2 and "perOwner" or "inAll" end
  end
end
for set = 2, 3 do
  redis.call("ZADD", KEYS[set], now + ARGV[4], ARGV[1])
  redis.call("PEXPIRE", KEYS[set], ARGV[4])
end
${keep}`;

// Revisions repeat after Redis has lost writes, so an ended record has none that could be followed.
const swapScript = `
if tonumber(redis.call("HGET", KEYS[1], "revision")) ~= ARGV[2] - 1 then
  return redis.call("HGET", KEYS[1], "task")
end
${free}
${keep}
if #KEYS > 1 then redis.call("HDEL", KEYS[1], "revision") end
return 1`;

/** The tasks' records in Redis. */
export class RedisRecords {
  readonly #link: Link;
  readonly #create;
  readonly #swap;
  readonly #remove;

  constructor(link: Link) {
    this.#link = link;
    this.#create = link.script<keyof Room | null>("createTask", createScript);
    this.#swap = link.script<1 | string | null>("swapTask", swapScript);
    this.#remove = link.script("removeTask", `${free}\nredis.call("DEL", KEYS[1])`);
  }

  epoch(): Promise<string> {
    return this.#link.runId();
  }

  async create(task: Filed, room: Room): Promise<void> {
    const bounds = [room.perOwner, room.inAll, Date.now()];
    const whose = await this.#create(this.#keys(task), ...argumentsOf(task), ...bounds);
    if (whose) throw queueFull(whose, room);
  }

  read(id: string): Promise<Filed | undefined> {
    return this.#link.run(() => this.#link.client.hget(this.#key(id), "task")).then(parse);
  }

  async swap(next: Filed): Promise<Filed | undefined> {
    const keys = next.end ? this.#keys(next) : [this.#key(next.id)];
    const stored = await this.#swap(keys, ...argumentsOf(next));
    return stored === 1 ? next : parse(stored);
  }

  /** Redis keeps every result until it expires. */
  markFetched(): void {}

  async remove(task: Filed): Promise<void> {
    await this.#remove(this.#keys(task), task.id);
  }

  #key(id: string): string {
    return `${this.#link.prefix}:task:${id}`;
  }

  #keys({ id, owner }: Filed): string[] {
    const { prefix } = this.#link;
    return [this.#key(id), `${prefix}:open:${owner}`, `${prefix}:open`];
  }
}

function argumentsOf(task: Filed): (string | number)[] {
  return [task.id, task.revision, JSON.stringify(task), retentionMs[task.end ? "ended" : "open"]];
}

function parse(text: string | null): Filed | undefined {
  return text === null ? undefined : (JSON.parse(text) as Filed);
}
