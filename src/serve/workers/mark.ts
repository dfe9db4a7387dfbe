/** The last argument of a pool's thread, whose script is the generated `server.ts` at `origin`. */
export function threadMark(origin: string): string {
  return `mcpgen-thread:${origin}`;
}
