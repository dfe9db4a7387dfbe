import { readFileSync } from "node:fs";
import { join } from "node:path";
import { UnsecuredJWT } from "jose";
import { afterAll, expect, test, vi } from "vitest";
import { scratchFolder } from "../support/project.ts";
import { startIssuer } from "./issuer.ts";
import { buildSample, callOf, post } from "./sample.ts";

const { create } = await buildSample();
const issuer = await startIssuer();
afterAll(issuer.close);
const { jwt } = issuer;
const origin = "https://mcp.example.test";

function call(server, token, name = "whoami") {
  const headers = token === undefined ? {} : { authorization: `Bearer ${token}` };
  return server.fetch(new Request(`${origin}/mcp`, post(callOf(name), headers)));
}

async function callerOf(server, token) {
  return (await (await call(server, token)).json()).result.structuredContent;
}

test("each key is its own caller, and any other is refused", async () => {
  vi.stubEnv("MCPGEN_KEY_ADA", "adas-own-key");
  const keys = [{ id: "ada", env: "MCPGEN_KEY_ADA", scopes: ["admin"] }];
  await using server = await create({ apiKey: "the-one-key", scopes: ["other"], auth: { keys } });
  expect(await callerOf(server, "adas-own-key")).toEqual({ id: "ada", scopes: ["admin"] });
  expect(await callerOf(server, "the-one-key")).toEqual({ id: "api-key", scopes: ["other"] });
  for (const token of [undefined, "", "adas-own-ke", "adas-own-key2", "undefined"]) {
    const response = await call(server, token);
    expect([response.status, response.headers.get("www-authenticate")]).toEqual([
      401,
      expect.stringMatching(/^Bearer /),
    ]);
  }
  vi.unstubAllEnvs();
});

test("a key that is not set stops createServer, and not the first request", async () => {
  await expect(create({ auth: { keys: [{ id: "ada", env: "UNSET_KEY" }] } })).rejects.toThrow(
    "UNSET_KEY, the key of ada, is not set",
  );
});

test("a function refuses by giving nothing, by throwing, or by giving no caller", async () => {
  const logFile = join(scratchFolder(), "log");
  const auth = ({ headers }) => {
    const token = headers.get("authorization").slice(7);
    if (token === "throwing-token") throw new Error(`Bad token ${token}`);
    return { good: { id: "ada" }, truthy: true, "text-scopes": { id: "ada", scopes: "*" } }[token];
  };
  const server = await create({ auth, logFile, logLevel: "info" });
  expect(await callerOf(server, "good")).toEqual({ id: "ada", scopes: [] });
  for (const token of ["unknown", "throwing-token", "truthy", "text-scopes"]) {
    expect((await call(server, token)).status).toBe(401);
  }
  await server.close();
  expect(readFileSync(logFile, "utf8")).toContain("Bad token $TOKEN");
});

test("a JWT's subject and scopes are the caller's, but never the wildcard", async () => {
  await using server = await create({ auth: { jwt } });
  const scopesFor = async (claims) => (await callerOf(server, await issuer.sign(claims))).scopes;
  expect(await scopesFor({ scope: "a b *" })).toEqual(["a", "b"]);
  expect(await scopesFor({ scp: ["c"] })).toEqual(["c"]);
});

test.each([
  ["expired", () => issuer.sign({ exp: 1 })],
  ["endless", () => issuer.sign({ exp: undefined })],
  ["for another audience", () => issuer.sign({ aud: "other" })],
  ["from another issuer", () => issuer.sign({ iss: "other" })],
  ["for nobody", () => issuer.sign({ sub: undefined })],
  [
    "unsigned",
    () =>
      new UnsecuredJWT({ sub: "ada", iss: jwt.issuer, aud: jwt.audience, exp: 2 ** 32 }).encode(),
  ],
  ["not a JWT", () => "nonsense"],
])("a token that is %s gets 401, and is not logged", async (_, makeToken) => {
  const logFile = join(scratchFolder(), "log");
  const server = await create({ auth: { jwt }, logFile, logLevel: "trace" });
  const token = await makeToken();
  const response = await call(server, token);
  await server.close();
  expect(response.status).toBe(401);
  expect(response.headers.get("www-authenticate")).toContain('error="invalid_token"');
  expect((await response.text()) + readFileSync(logFile, "utf8")).not.toContain(token);
});

test("a token that was seen before is not trusted when altered or expired", async () => {
  await using server = await create({ auth: { jwt } });
  const token = await issuer.sign({ exp: Math.floor(Date.now() / 1000) + 3 });
  expect((await call(server, token)).status).toBe(200);
  const [header, , signature] = token.split(".");
  const payload = (await issuer.sign({ sub: "eve" })).split(".")[1];
  expect((await call(server, [header, payload, signature].join("."))).status).toBe(401);
  await expect.poll(async () => (await call(server, token)).status, { timeout: 10_000 }).toBe(401);
});

test("rotated keys are picked up, and the old ones dropped", async () => {
  await using server = await create({ auth: { jwt } });
  const [seen, unseen] = [await issuer.sign(), await issuer.sign({ jti: "2" })];
  expect((await call(server, seen)).status).toBe(200);
  await issuer.rotate();
  const fresh = await issuer.sign();
  await expect.poll(async () => (await call(server, fresh)).status, { timeout: 10_000 }).toBe(200);
  expect((await call(server, unseen)).status).toBe(401);
});

test("a JWKS that is down is a 503, until it is back", async () => {
  await using server = await create({ auth: { jwt } });
  const token = await issuer.sign();
  issuer.isDown = true;
  const { status } = await call(server, token);
  issuer.isDown = false;
  expect([status, (await call(server, token)).status]).toEqual([503, 200]);
});

test("a client can find the issuer, and learn which scopes to come back with", async () => {
  await using server = await create({ auth: { jwt } });
  const metadataUrl = `${origin}/.well-known/oauth-protected-resource/mcp`;
  expect((await call(server)).headers.get("www-authenticate")).toBe(
    `Bearer resource_metadata="${metadataUrl}"`,
  );
  expect(await (await server.fetch(new Request(metadataUrl))).json()).toMatchObject({
    resource: `${origin}/mcp`,
    authorization_servers: [jwt.issuer],
    scopes_supported: ["admin"],
  });
  const denied = await call(server, await issuer.sign(), "g_read_scoped_fast");
  expect([denied.status, denied.headers.get("www-authenticate")]).toEqual([
    403,
    `Bearer error="insufficient_scope", scope="admin", resource_metadata="${metadataUrl}"`,
  ]);
  expect(server.status().errors).toBe(1);
});
