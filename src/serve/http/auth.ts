import type { Caller } from "../../runtime/caller.ts";
import { stackOf } from "../../runtime/errors.ts";
import type { Soon } from "../../runtime/soon.ts";
import { makeCaller, type Core } from "../core.ts";
import type { AuthFunction } from "../settings/options.ts";
import type { Settings } from "../settings/table.ts";
import { challenge } from "./challenge.ts";
import type { Inbound } from "./exchange.ts";
import { createJwtVerifier } from "./jwt.ts";

/** Gives a request's caller, or throws a `Refusal`. */
export type Authenticate = (inbound: Inbound) => Soon<Caller>;

export function requiresAuth({ apiKey, auth }: Settings): boolean {
  return apiKey !== undefined || (auth !== undefined && auth !== "none");
}

export function createAuthenticator(core: Core): Authenticate {
  const { auth } = core.settings;
  if (!requiresAuth(core.settings)) return () => core.localCaller;
  const findKey = createKeyring(core);
  const verifyJwt = core.jwt && createJwtVerifier(core, core.jwt);

  return (inbound) => {
    const header = inbound.header("authorization");
    const isBearer = header?.slice(0, 7).toLowerCase() === "bearer ";
    const token = isBearer ? header?.slice(7).trim() : undefined;
    const keyHolder = token && findKey(token);
    if (keyHolder) return keyHolder;
    if (typeof auth === "function") return askFunction(core, auth, inbound);
    if (token && verifyJwt) return verifyJwt(token, inbound);
    throw challenge(core, inbound, token ? "The key is not valid." : undefined);
  };
}

function createKeyring(core: Core): (token: string) => Caller | undefined {
  if (core.keys.length === 0) return () => undefined;
  // Digests all have one length, so that the time taken tells nothing of a key, not even that.
  const { hash, timingSafeEqual } = process.getBuiltinModule("node:crypto");
  const digests = core.keys.map(({ key, id, scopes }) => ({
    digest: hash("sha256", key, "buffer"),
    caller: makeCaller({ id, scopes }),
  }));
  const presented = Buffer.alloc(32);
  return (token) => {
    presented.write(hash("sha256", token, "latin1"), "latin1");
    let found: Caller | undefined;
    for (const { digest, caller } of digests)
      if (timingSafeEqual(digest, presented)) found = caller;
    return found;
  };
}

async function askFunction(core: Core, auth: AuthFunction, inbound: Inbound): Promise<Caller> {
  const credentials = inbound.header("authorization");
  try {
    const caller = await auth(inbound.request(false));
    if (caller) return makeCaller(caller);
  } catch (thrown) {
    // Libraries throw for a bad token, and may quote it.
    const token = credentials?.split(" ").at(-1);
    const error = token ? stackOf(thrown).replaceAll(token, "$TOKEN") : stackOf(thrown);
    core.log.write("warn", "the auth function threw", { error });
  }
  throw challenge(core, inbound, credentials && "The credentials are not valid.");
}
