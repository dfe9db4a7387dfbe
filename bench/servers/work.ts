// What every subject's tools do. It is cheap on purpose: the cost to measure is the server's.

export const statuses = ["open", "closed", "draft"] as const;

export interface Query {
  query: string;
  limit: number;
  status: (typeof statuses)[number];
  tags: string[];
  archived?: boolean | undefined;
}

export const records = Array.from({ length: 1000 }, (_, id) => ({
  id,
  title: `Record number ${id}`,
  score: id / 8,
  starred: id % 3 === 0,
}));

export function search({ query, limit }: Query) {
  return { query, hits: records.slice(0, limit) };
}

export const descriptions = {
  query: "Text to look for.",
  limit: "Most records to return.",
  status: "Only records in this state.",
  tags: "Only records with all of these tags.",
  archived: "Whether to look in the archive too.",
};

export function searchTools(count: number) {
  return Array.from({ length: count }, (_, index) => ({
    name: `search_${index}`,
    description: `Search collection ${index} by text.`,
  }));
}
