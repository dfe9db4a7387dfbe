import type { JWTPayload, JWTVerifyGetKey } from "jose";
import type { Caller } from "../../runtime/caller.ts";
import { messageOf } from "../../runtime/errors.ts";
import { makeCaller, type Core } from "../core.ts";
import type { JwtAuth } from "../settings/options.ts";
import { ExpiringMap } from "../store/expiring-map.ts";
import { challenge } from "./challenge.ts";
import { Refusal, type Inbound } from "./exchange.ts";

/** A verified token is trusted this long, at most, before its signature is checked again. */
const rememberMs = 60_000;

/** A token with an unknown key id fetches the key set again, but no more often than this. */
const refetchMs = 1000;

/** The failures that are the token's fault. Any other means that the key set cannot be had. */
const badToken = /^ERR_(JWT_|JWS_|JOSE_|JWKS_NO_MATCHING_KEY|JWKS_MULTIPLE_MATCHING_KEYS)/;

export function createJwtVerifier(
  core: Core,
  { issuer, audience, jwks }: JwtAuth,
): (token: string, inbound: Inbound) => Caller | Promise<Caller> {
  const verified = new ExpiringMap<{ token: string; caller: Caller }>(10_000);
  let keySet: JWTVerifyGetKey | undefined;

  async function verify(token: string, inbound: Inbound): Promise<JWTPayload> {
    const { createRemoteJWKSet, jwtVerify } = await import("jose");
    keySet ??= createRemoteJWKSet(new URL(jwks), { cooldownDuration: refetchMs });
    try {
      return (await jwtVerify(token, keySet, { issuer, audience, requiredClaims: ["exp"] }))
        .payload;
    } catch (error) {
      const { code = "", claim } = error as { code?: string; claim?: string };
      if (badToken.test(code) && code !== "ERR_JOSE_GENERIC") {
        const fault = claim ? `'s ${claim} claim` : "";
        const reason =
          code === "ERR_JWT_EXPIRED" ? "The token has expired." : `The token${fault} is not valid.`;
        throw challenge(core, inbound, reason);
      }
      core.log.write("error", "cannot fetch the JWKS", { error: messageOf(error) });
      throw new Refusal(503, "The issuer's keys cannot be fetched.", { "retry-after": "5" });
    }
  }

  return (token, inbound) => {
    // Hashing a whole token for a look-up costs more than comparing it once.
    const tail = token.slice(-32);
    const known = verified.get(tail);
    if (known?.token === token) return known.caller;
    return verify(token, inbound).then((claims) => {
      const id = claims.sub ?? claims.client_id;
      if (typeof id !== "string" || !id)
        throw challenge(core, inbound, "The token names no subject.");
      const caller = makeCaller({ id, scopes: scopesOf(claims), claims });
      verified.set(
        tail,
        { token, caller },
        Math.min(rememberMs, Number(claims.exp) * 1000 - Date.now()),
      );
      return caller;
    });
  };
}

/** `*` means every scope only in our own settings: some issuers grant any word that is asked for. */
function scopesOf({ scope, scp }: JWTPayload): string[] {
  const claim = scope ?? scp;
  const words: unknown[] =
    typeof claim === "string" ? claim.split(" ") : Array.isArray(claim) ? claim : [];
  return words.filter(
    (word): word is string => typeof word === "string" && word !== "" && word !== "*",
  );
}
