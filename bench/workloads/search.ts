// The standard work: search tools with five arguments each, which return small records.
import { expectData } from "../harness/answers.ts";
import type { Exchange } from "../harness/load.ts";
import { copied, type Files } from "../harness/project.ts";
import { descriptions, type Query, search, searchTools } from "../servers/work.ts";

export const toolsPerClass = 10;

/** The file that holds the first tool's types, and a description in it that an edit can replace. */
export const editable = { path: "src/types/group0.ts", text: descriptions.query };

/** The sources of a server with this many tools, each with three types of its own. */
export function searchProject(count: number): Files {
  const files = copied("servers/work.ts");
  const tools = searchTools(count).map((tool, index) => ({ ...tool, index }));
  const groups = Map.groupBy(tools, ({ index }) => Math.floor(index / toolsPerClass));
  for (const [group, members] of groups) {
    files[`src/types/group${group}.ts`] = members.map(({ index }) => types(index)).join("\n");
    files[`src/group${group}.ts`] = `import { search } from "./servers/work.ts";
import type * as types from "./types/group${group}.ts";

export class Group${group} {
${members.map(method).join("\n")}}
`;
  }
  return files;
}

export function query(n: number, limit = 1): Query {
  return { query: `query ${n}`, limit, status: "open", tags: ["red", "new"], archived: false };
}

/** A checked call that returns this many records. By default it goes round the first 50 tools. */
export function searching(records: number, tool?: string): Exchange {
  return async (client, n) => {
    const input = query(n, records);
    const name = tool ?? `search_${n % 50}`;
    expectData(await client.request("tools/call", { name, arguments: input }), search(input));
  };
}

function types(index: number): string {
  return `export interface Query${index} {
  /**
   * ${descriptions.query}
   * @minLength 1
   * @maxLength 200
   */
  query: string;
  /**
   * ${descriptions.limit}
   * @integer
   * @minimum 1
   * @maximum 1000
   */
  limit: number;
  /** ${descriptions.status} */
  status: "open" | "closed" | "draft";
  /** ${descriptions.tags} */
  tags: string[];
  /** ${descriptions.archived} */
  archived?: boolean;
}

export interface Hit${index} {
  id: number;
  title: string;
  score: number;
  starred: boolean;
}

export interface Found${index} {
  query: string;
  hits: Hit${index}[];
}
`;
}

function method(tool: { name: string; description: string; index: number }): string {
  return `  /**
   * ${tool.description}
   * @tool read
   * @name ${tool.name}
   */
  search${tool.index}(input: types.Query${tool.index}): types.Found${tool.index} {
    return search(input);
  }
`;
}
