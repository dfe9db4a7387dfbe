// The server that has more than search tools, and a checked exchange for each thing that it adds.
import { isDeepStrictEqual } from "node:util";
import { expect, expectData, expectFailure } from "../harness/answers.ts";
import type { Exchange } from "../harness/load.ts";
import { copied, type Files, workload } from "../harness/project.ts";
import {
  type Chain,
  eventKinds,
  noteText,
  reviewPrompt,
  type Tree,
} from "../servers/feature-work.ts";
import { records } from "../servers/work.ts";
import { query, searchProject } from "./search.ts";
import { wideUnion } from "./shapes.ts";

export function featuresProject(): Files {
  return {
    ...searchProject(50),
    ...wideUnion(eventKinds),
    ...copied("servers/feature-work.ts"),
    ...workload("features"),
  };
}

export const readingResource: Exchange = async (client, n) => {
  const uri = `notes://all/${n}`;
  const reply = await client.request("resources/read", { uri });
  const contents = [{ uri, mimeType: "text/plain", text: noteText(`${n}`) }];
  expect(isDeepStrictEqual(reply.result?.contents, contents), reply);
};

export const gettingPrompt: Exchange = async (client, n) => {
  const topic = `topic ${n}`;
  const reply = await client.request("prompts/get", { name: "review", arguments: { topic } });
  const messages = [{ role: "user", content: { type: "text", text: reviewPrompt(topic) } }];
  expect(isDeepStrictEqual(reply.result?.messages, messages), reply);
};

export const reportingProgress: Exchange = async (client, count) => {
  const call = { name: "report_progress", arguments: { count }, _meta: { progressToken: count } };
  const before = client.progressReports;
  const reply = await client.request("tools/call", call);
  expectData(reply, { count });
  expect(client.progressReports > before, reply);
};

export const refused: Exchange = async (client, n) => {
  const call = { name: "search_0", arguments: { ...query(n), limit: -1 } };
  expectFailure(await client.request("tools/call", call), /limit/);
};

export const listing: Exchange = async (client) => {
  const reply = await client.request("tools/list");
  expect(
    reply.result?.tools?.some(({ name }) => name === "search_49"),
    reply,
  );
};

export function sendingRecords(count: number): Exchange {
  const sent = Array.from({ length: count }, (_, index) => records[index % records.length]);
  return calling("count_records", { records: sent }, { count });
}

export function sendingEvents(count: number): Exchange {
  const events = Array.from({ length: count }, (_, index) => {
    const kind = (index * 37 + 100) % eventKinds;
    return { kind: `kind${kind}`, [`value${kind}`]: index };
  });
  return calling("count_events", { events }, { count });
}

export function sendingChain(count: number): Exchange {
  const link = (left: number): Chain => (left === 0 ? null : { next: link(left - 1), right: left });
  return calling("count_links", { chain: link(count) }, { count });
}

export function echoingTree(nodes: number): Exchange {
  const node = (index: number): Tree => ({
    label: `node ${index}`,
    children: [1, 2, 3].flatMap((step) => (3 * index + step < nodes ? node(3 * index + step) : [])),
  });
  const data = { tree: node(0) };
  return calling("echo_tree", data, data);
}

export function echoingBytes(length: number): Exchange {
  const data = { data: Uint8Array.from({ length }, (_, index) => index * 31).toBase64() };
  return calling("echo_bytes", data, data);
}

function calling(name: string, input: object, expected: object): Exchange {
  return async (client) =>
    expectData(await client.request("tools/call", { name, arguments: input }), expected);
}
