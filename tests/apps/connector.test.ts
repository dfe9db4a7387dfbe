import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { parseEnv } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { connect, errorOf, startHttp } from "../support/clients.ts";
import { run } from "../support/project.ts";
import { codeOf, dataOf, exampleOf, mainOf, toolNames } from "./support.ts";

const main = mainOf("connector");
const decision = { id: "AP-1002", decision: "approved", reason: "Within budget" };

test("it has no default URL or key, and names both", async () => {
  const { status, stderr } = await run(process.execPath, [main]);
  expect(status).toBe(1);
  expect(stderr).toContain("APPROVALS_URL");
  expect(stderr).toContain("APPROVALS_API_KEY");
});

test("with .env.example, it serves the sample API, less its bank details", async () => {
  const env = parseEnv(readFileSync(exampleOf("connector", ".env.example"), "utf8"));
  const client = await connect("v1", { main, env, cwd: "/" });
  expect(await toolNames(client)).toEqual(["get_approval", "list_approvals"]);
  expect(await dataOf(client, "get_approval", { id: "AP-1001" })).toEqual({
    id: "AP-1001",
    title: "Laptops for new staff",
    department: "IT",
    amount: 8400,
    currency: "EUR",
    status: "pending",
  });
  expect((await dataOf(client, "list_approvals", { pageSize: 3 })).nextPage).toBe(2);
  expect(await dataOf(client, "list_approvals", { pageSize: 3, page: 2 })).toEqual({
    approvals: ["AP-1004", "AP-1005"].map((id) => expect.objectContaining({ id })),
  });
  expect(await codeOf(client, "get_approval", { id: "AP-9" })).toBe("not_found");
  expect(await codeOf(client, "get_approval", { id: "../admin" })).toBe("invalid_arguments");
});

test("each caller decides in their own name, once", async () => {
  const roles = ["finance", "法务 team"];
  const keys = roles.map((id, index) => ({
    id,
    env: `KEY_${index}`,
    scopes: ["approvals:decide"],
  }));
  const env = {
    APPROVALS_URL: "sample",
    APPROVALS_API_KEY: crypto.randomUUID(),
    MCPGEN_MODES: "read,write",
    MCPGEN_AUTH: JSON.stringify({ keys }),
    KEY_0: crypto.randomUUID(),
    KEY_1: crypto.randomUUID(),
  };
  const { url } = await startHttp(main, { env });
  const as = (key) => connect("v2 modern", { url, headers: { authorization: `Bearer ${key}` } });
  const [first, second] = [await as(env.KEY_0), await as(env.KEY_1)];

  const decided = await Promise.all([
    dataOf(first, "decide_approval", decision),
    dataOf(second, "decide_approval", { ...decision, id: "AP-1003" }),
  ]);
  expect(decided.map(({ decidedBy }) => decidedBy)).toEqual(roles);
  expect(errorOf(await second.call("decide_approval", decision))).toEqual({
    code: "conflict",
    message: expect.stringContaining("already approved"),
  });
});

describe("in front of an API that misbehaves", () => {
  const key = crypto.randomUUID();
  let client, respond;
  const api = createServer((request, response) => respond(response, request));
  beforeAll(async () => {
    await once(api.listen(0, "127.0.0.1"), "listening");
    const env = {
      APPROVALS_URL: `http://127.0.0.1:${api.address().port}/v1`,
      APPROVALS_API_KEY: key,
      MCPGEN_MODES: "read,write",
      MCPGEN_SCOPES: "approvals:decide",
    };
    client = await connect("v2 legacy", { main, env });
  });
  afterAll(() => {
    api.close().closeAllConnections();
  });

  test.each([
    [400, { message: "Bad page." }, "api_refused", /400\. It said: Bad page\./],
    [400, { message: `Bad key ${key}` }, "api_refused", /Bad key \$APPROVALS_API_KEY/],
    [401, {}, "api_key_refused", /operator/],
    [403, { message: "Over your limit." }, "forbidden", /Over your limit/],
    [429, {}, "api_busy", /in 7 s/],
    [302, {}, "api_refused", /302/],
    [500, { message: "at db.js:1" }, "api_unavailable", /status 500\. Try again shortly\.$/],
    [200, undefined, "api_unavailable", /JSON/],
  ])("status %d with %j is %s", async (status, body, code, words) => {
    const headers = { "retry-after": "7", location: "/elsewhere" };
    respond = (response) => response.writeHead(status, headers).end(JSON.stringify(body));
    const error = errorOf(await client.call("get_approval", { id: "AP-1" }));
    expect(error).toEqual({ code, message: expect.stringMatching(words) });
  });

  test("a decision whose answer is lost may have been made", async () => {
    respond = (response) => response.destroy();
    expect(errorOf(await client.call("decide_approval", decision))).toEqual({
      code: "api_unavailable",
      message: expect.stringContaining("may have been made"),
    });
  });

  test("a request goes under the base URL with the key, and ends when the call is cancelled", async () => {
    const arrival = Promise.withResolvers();
    respond = (response, request) => arrival.resolve({ response, request });
    const cancel = new AbortController();
    const call = client.call("get_approval", { id: "AP-1" }, { signal: cancel.signal });

    const { request, response } = await arrival.promise;
    expect(request.url).toMatch(/^\/v1\/approvals\/AP-1\??$/);
    expect(request.headers.authorization).toBe(`Bearer ${key}`);
    const closed = once(response, "close");
    cancel.abort("enough");
    await expect(call).rejects.toThrow("enough");
    await closed;
  });
});
