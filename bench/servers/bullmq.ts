// The floor for a task: each call on stdio is one BullMQ job, whose result is awaited. No checks.
import { createInterface } from "node:readline";
import { Queue, QueueEvents, Worker } from "bullmq";
import { type Query, search } from "./work.ts";

const connection = { url: process.env.REDIS_URL ?? "" };
const queue = new Queue<Query>("bare", { connection });
const events = new QueueEvents("bare", { connection });
queue.setMaxListeners(0);
new Worker<Query>("bare", async (job) => search(job.data), { connection, concurrency: 64 });
await events.waitUntilReady();

async function resultOf(query: Query | undefined): Promise<object> {
  if (!query) return {};
  const job = await queue.add("search", query, { removeOnComplete: 1000 });
  const data: unknown = await job.waitUntilFinished(events);
  return { content: [{ type: "text", text: JSON.stringify(data) }], structuredContent: data };
}

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, params } = JSON.parse(line) as { id?: number; params: { arguments?: Query } };
  if (id === undefined) return;
  void resultOf(params.arguments).then((result) =>
    process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, result })}\n`),
  );
});
