// What the bench asks of a peer's server, through its arguments and environment.
import { searchTools } from "./work.ts";

export const info = { name: "bench", version: "1.0.0" } as const;
export const host = "127.0.0.1";
/** Absent for stdio. */
export const port = process.argv[2] === "--http" ? Number(process.argv[3]) : undefined;
export const tools = searchTools(Number(process.env.BENCH_TOOLS));
export const withFeatures = process.env.BENCH_FEATURES === "1";

/** The tools from a loop, or from modules in which the bench has written each one out. */
export async function defineTools<Tool>(
  define: (name: string, description: string) => Tool,
): Promise<Tool[]> {
  const index = process.env.BENCH_WRITTEN_OUT;
  if (index) return ((await import(index)) as { default: Tool[] }).default;
  return tools.map(({ name, description }) => define(name, description));
}
