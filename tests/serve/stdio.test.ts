import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { idAtEdges, LineReader } from "../../src/serve/stdio/lines.ts";
import { startNode } from "../support/clients.ts";
import { run } from "../support/project.ts";
import { buildSample, callOf } from "./sample.ts";

const { main } = await buildSample();
const env = { SAMPLE_TIMER: "on" };
const lineOf = (message) => `${JSON.stringify(message)}\n`;
const parseLines = (output) => output.trim().split("\n").map(JSON.parse);

async function converse(input, args = []) {
  const { status, stdout, stderr } = await run(process.execPath, [main, ...args], { input, env });
  return { status, stderr, answers: parseLines(stdout) };
}

test("what user code prints goes to stderr, and a forgotten promise is only logged", async () => {
  const { status, answers, stderr } = await converse(
    lineOf(callOf("noisy")) + lineOf(callOf("pause", { ms: 20 }, 2)),
  );
  expect(answers.map(({ result }) => result.content[0].text)).toEqual(["quiet", "rested"]);
  expect(stderr).toMatch(/noise while importing[^]*\{not json[^]*forgotten[^]*disposed/);
  expect(status).toBe(0);
});

test("start-up logs what is off, and the setting that turns it on", async () => {
  const { stderr } = await converse(lineOf(callOf("nothing")));
  expect(stderr).toMatch(/off: needs --modes read,write \(MCPGEN_MODES\)".*"overdue"/);
});

test("bad lines get errors, and the lines after them get answers", async () => {
  const big = { text: "x".repeat(300_000) };
  const { answers } = await converse(
    [
      "\uFEFF{nope\r\n\r\n",
      lineOf(callOf("echo", big, 7)),
      lineOf({
        method: "tools/call",
        params: { name: "echo", arguments: big },
        jsonrpc: "2.0",
        id: "last",
      }),
      "42\n",
      JSON.stringify(callOf("nope", {}, 9)),
    ].join(""),
    ["--max-message-bytes", "1KiB"],
  );
  expect(answers.map(({ id, error }) => [id ?? null, error.code])).toEqual([
    [null, -32700],
    [7, -32600],
    ["last", -32600],
    [null, -32600],
    [9, -32602],
  ]);
});

test("when stdin closes, a call that never ends is answered, and the process exits", async () => {
  const { status, answers, stderr } = await converse(lineOf(callOf("held")));
  expect(answers[0].result.content[0].text).toBe("unavailable: The server is shutting down.");
  expect([status, stderr.includes("disposed")]).toEqual([0, true]);
});

test("a broken pipe ends the server", async () => {
  const server = startNode([main], { env });
  server.child.stdout.destroy();
  server.child.stdin.write(lineOf(callOf("nothing")));
  expect(await server.exited).toBe(0);
  expect(server.stderr()).toContain("disposed");
});

test("input waits while the client does not read, and no answer is lost", async () => {
  const server = startNode([main]);
  const { stdin, stdout } = server.child;
  const count = 300;
  for (let id = 0; id < count; id++)
    stdin.write(lineOf(callOf("echo", { text: "x".repeat(20_000) }, id)));
  stdin.end();
  // Once answers are backed up, most of the input must still be unread.
  stdout.on("readable", () => {});
  await expect.poll(() => stdout.readableLength, { timeout: 20_000 }).toBeGreaterThan(60_000);
  expect(stdin.writableLength).toBeGreaterThan(3e6);
  stdout.removeAllListeners("readable");
  expect(parseLines(await text(stdout)).map(({ id }) => id)).toEqual([...Array(count).keys()]);
});

test("an unread stderr is dropped, and neither blocks nor grows the server", async () => {
  const server = startNode([main]);
  server.child.stderr.pause();
  const answers = createInterface(server.child.stdout)[Symbol.asyncIterator]();
  server.child.stdin.write(lineOf(callOf("noisy", { kilobytes: 30_000 })));
  expect((await answers.next()).value).toContain("quiet");
  // An exception's line is written at once.
  server.child.stdin.write(lineOf(callOf("fail", { how: "crash" })));
  expect((await answers.next()).value).toContain("error id");
  server.child.stderr.resume();
  await expect
    .poll(() => server.stderr().slice(-500), { timeout: 20_000 })
    .toMatch(/were dropped.*"lines":\d/);
  await server.stop();
  expect(server.stderr().length).toBeLessThan(10e6);
});

test("lines come out the same however the bytes are cut", async () => {
  const line = fc.string({ unit: "grapheme", maxLength: 12 });
  const property = fc.property(fc.array(line), fc.integer({ min: 1, max: 40 }), (lines, step) => {
    const seen = [];
    const reader = new LineReader(24, {
      line: (each) => seen.push(each),
      oversized: () => seen.push(null),
    });
    const bytes = Buffer.from(lines.map((each) => `${each}\n`).join(""));
    for (let at = 0; at < bytes.length; at += step) reader.push(bytes.subarray(at, at + step));
    expect(seen).toEqual(lines.map((each) => (Buffer.byteLength(each) > 24 ? null : each)));
  });
  await fc.assert(property, { seed: 1 });
});

test("an argument named id is not taken for an oversized request's own", () => {
  expect(idAtEdges('{"method":"tools/call","params":{"id":5,', '"a":1,"id":5}}')).toBeNull();
});
