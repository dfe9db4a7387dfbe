import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { host } from "../harness/http.ts";
import type { Subject } from "../harness/process.ts";

const scopes = ["records:read", "records:write"];
const audience = "https://bench.example/mcp";

type Built = Subject & { cwd: string };

/** The server behind named keys, and the header that gets in. */
export function behindKey(server: Built): Subject {
  const key = crypto.randomUUID();
  const auth = { keys: [{ id: "bench", env: "BENCH_KEY", scopes }] };
  return configured(server, "keys", auth, key, { BENCH_KEY: key });
}

/** The server behind a JWT from an issuer on loopback, which runs until this is disposed. */
export async function behindJwt(server: Built): Promise<Subject & AsyncDisposable> {
  const { publicKey, privateKey } = await generateKeyPair("RS256");
  const header = { alg: "RS256", kid: "bench" };
  const keys = JSON.stringify({ keys: [{ ...(await exportJWK(publicKey)), ...header }] });
  const site = createServer((_, response) =>
    response.setHeader("content-type", "application/json").end(keys),
  );
  await once(site.listen(0, host), "listening");

  const issuer = `http://${host}:${(site.address() as AddressInfo).port}`;
  const token = await new SignJWT({ scope: scopes.join(" ") })
    .setProtectedHeader(header)
    .setIssuer(issuer)
    .setAudience(audience)
    .setSubject("bench")
    .setExpirationTime("1h")
    .sign(privateKey);
  return {
    ...configured(server, "jwt", { jwt: { issuer, audience, jwks: `${issuer}/jwks` } }, token),
    [Symbol.asyncDispose]: () => site[Symbol.asyncDispose](),
  };
}

function configured(server: Built, name: string, auth: object, bearer: string, env = {}): Subject {
  const file = join(server.cwd, `${name}.json`);
  writeFileSync(file, JSON.stringify({ modes: ["read", "write"], auth }));
  return {
    ...server,
    env: { ...env, MCPGEN_CONFIG: file },
    headers: { authorization: `Bearer ${bearer}` },
  };
}
