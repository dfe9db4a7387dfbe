// The second thread. While the compiler runs, it practises, so that V8 has optimized Prettier.
import { once } from "node:events";
import { type MessagePort, parentPort, receiveMessageOnPort } from "node:worker_threads";
import { formatFile, type Queue, workThrough } from "./jobs.ts";

const row = `find: tool({
  inputSchema: { properties: { text: { type: "string", maxLength: 9 } }, required: ["text"] },
  input: decode.object({ text: decode.string({ maxLength: 9 }), tags: decode.array(tagDecoder) }),
  call: (args) => notes.find(args.text),
}),`;

const exercise = `// A service.
import { decode, type JsonObject, tool } from "mcpgen/runtime";
const schema: JsonObject = { type: "array", items: { type: "string", enum: ["open", "closed"] } };
export function operations(notes: Notes) { return { ${row.repeat(4)} }; }`;

/** More would gain little. */
const rounds = 20;

const port = parentPort as MessagePort;

async function practiseUntilAsked(): Promise<Queue> {
  for (let round = 0; round < rounds; round++) {
    const received = receiveMessageOnPort(port);
    if (received) return received.message as Queue;
    await formatFile("exercise.ts", exercise, {});
  }
  const [queue] = (await once(port, "message")) as [Queue];
  return queue;
}

port.postMessage(await workThrough(await practiseUntilAsked()));
