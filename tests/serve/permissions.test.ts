// Mode × scope × transport × kind of auth, on the fast path and through the SDK.
import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { connect, errorOf } from "../support/clients.ts";
import { startIssuer } from "./issuer.ts";
import { buildSample, guarded } from "./sample.ts";

const { create, main } = await buildSample();
const issuer = await startIssuer();
afterAll(issuer.close);
vi.stubEnv("ADA_KEY", "adas-own-key");

async function overHttp(client, options, token) {
  const server = await create(options);
  const listener = createServer(server.nodeHandler).listen(0, "127.0.0.1");
  await once(listener, "listening");
  const url = `http://127.0.0.1:${listener.address().port}/mcp`;
  const connected = await connect(client, {
    url,
    headers: token && { authorization: `Bearer ${token}` },
  });
  onTestFinished(async () => {
    await connected.close();
    await server.close();
    listener.close();
  });
  return connected;
}

// The scopes setting is "*" wherever it must not apply.
const ways = {
  stdio: (client, modes, scopes) =>
    connect(client, { main, args: ["--modes", modes.join(), "--scopes", scopes.join()] }),
  "HTTP with no auth": (client, modes, scopes) => overHttp(client, { modes, scopes, auth: "none" }),
  "one key": (client, modes, scopes) =>
    overHttp(client, { modes, scopes, apiKey: "the-one-key" }, "the-one-key"),
  "named keys": (client, modes, scopes) =>
    overHttp(
      client,
      { modes, scopes: ["*"], auth: { keys: [{ id: "ada", env: "ADA_KEY", scopes }] } },
      "adas-own-key",
    ),
  "a function": (client, modes, scopes) =>
    overHttp(client, { modes, scopes: ["*"], auth: () => ({ id: "ada", scopes }) }),
  "a JWT": async (client, modes, scopes) =>
    overHttp(
      client,
      { modes, scopes: ["*"], auth: { jwt: issuer.jwt } },
      await issuer.sign({ scope: scopes.join(" ") }),
    ),
};

const grants = [["read"], ["read", "write"], ["read", "execute"]].flatMap((modes) =>
  [["other"], ["other", "admin"]].map((scopes) => ({ modes, scopes })),
);
const rows = Object.keys(ways).flatMap((way) =>
  ["v1", "v2 modern"].flatMap((client) => grants.map((grant) => ({ way, client, ...grant }))),
);

const namesOf = (tools) => tools.map(({ name }) => name);
const allowedBy = ({ modes, scopes }) =>
  guarded.filter(
    ({ mode, scoped }) => modes.includes(mode) && (!scoped || scopes.includes("admin")),
  );

test.each(rows)("$way, $client, modes $modes, scopes $scopes", async (row) => {
  const client = await ways[row.way](row.client, row.modes, row.scopes);
  const allowed = allowedBy(row);
  const stepsUp = row.way === "a JWT" ? guarded.filter(({ mode }) => row.modes.includes(mode)) : [];

  const listed = namesOf((await client.listTools()).tools).filter((name) => name.startsWith("g_"));
  expect(listed).toEqual(namesOf(row.way === "a JWT" ? stepsUp : allowed));

  const answers = [];
  for (const { name } of guarded) {
    const answer = client.call(name).then((result) => errorOf(result)?.code ?? "ok");
    answers.push(await answer.catch((error) => (/scope/i.test(error.message) ? "step up" : error)));
  }
  expect(answers).toEqual(
    guarded.map((tool) =>
      allowed.includes(tool) ? "ok" : stepsUp.includes(tool) ? "step up" : "permission_denied",
    ),
  );
  expect((await client.call("ran")).structuredContent.result).toEqual(namesOf(allowed));
  await client.close();
});

test.each(grants)("execute, modes $modes, scopes $scopes", async ({ modes, scopes }) => {
  await using server = await create({ modes, scopes: ["*"] });
  for (const { name } of guarded) await server.execute(name, {}, { id: "ada", scopes });
  expect((await server.execute("ran")).data).toEqual(namesOf(allowedBy({ modes, scopes })));
});
