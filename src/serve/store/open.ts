import type { Core } from "../core.ts";
import { MemoryStore } from "./memory.ts";
import type { Store } from "./store.ts";

export function openStore(core: Core): Store {
  const local = new MemoryStore();
  const { redisUrl, name } = core.settings;
  if (redisUrl === undefined) return local;
  const loading = import("./redis/store.ts").then(
    ({ RedisStore }) => new RedisStore({ url: redisUrl, name, log: core.log }, local),
  );
  return {
    limiter(limitName, rate) {
      const limiter = loading.then((store) => store.limiter(limitName, rate));
      return async (callerId) => (await limiter)(callerId);
    },
    put: async (key, value, ttlMs) => (await loading).put(key, value, ttlMs),
    get: async (key) => (await loading).get(key),
    take: async (key) => (await loading).take(key),
    signingKey: async () => (await loading).signingKey(),
    publish(topic, message) {
      local.publish(topic, message);
      void loading.then((store) => store.broadcast(topic, message));
    },
    subscribe: (topic, listener) => local.subscribe(topic, listener),
    openQueue: async () => (await loading).openQueue(),
    [Symbol.asyncDispose]: async () => (await loading).close(),
  };
}
