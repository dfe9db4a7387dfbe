const newline = 10;

/** How much of each end of an oversized line is kept, to find its id. */
const edgeBytes = 256;

export interface LineHandlers {
  readonly line: (text: string) => void;
  readonly oversized: (head: string, tail: string) => void;
}

/** Splits bytes into lines, and never holds more than the limit of one line. */
export class LineReader {
  readonly #limit: number;
  readonly #handlers: LineHandlers;
  #parts: Buffer[] = [];
  #size = 0;
  #head: string | undefined;

  constructor(limit: number, handlers: LineHandlers) {
    this.#limit = limit;
    this.#handlers = handlers;
  }

  push(chunk: Buffer): void {
    let start = 0;
    while (start < chunk.length) {
      const end = chunk.indexOf(newline, start);
      if (end === -1) return this.#hold(chunk.subarray(start));
      if (this.#size === 0 && end - start <= this.#limit) {
        this.#handlers.line(chunk.toString("utf8", start, end));
      } else {
        this.#hold(chunk.subarray(start, end));
        this.end();
      }
      start = end + 1;
    }
  }

  /** Ends the line that is being held. The last line of the input needs no newline. */
  end(): void {
    const text = Buffer.concat(this.#parts).toString();
    const head = this.#head;
    this.#parts = [];
    this.#size = 0;
    this.#head = undefined;
    if (head === undefined) this.#handlers.line(text);
    else this.#handlers.oversized(head, text);
  }

  #hold(part: Buffer): void {
    this.#parts.push(part);
    this.#size += part.length;
    if (this.#size <= this.#limit) return;
    const held = Buffer.concat(this.#parts);
    this.#head ??= held.toString("utf8", 0, edgeBytes);
    this.#parts = [Buffer.from(held.subarray(-edgeBytes))];
  }
}

const idValue = String.raw`"id"\s*:\s*(-?\d{1,15}|"[\w .:-]*")\s*`;
const otherKeys = String.raw`"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*`;

/** The id of a request that is too large to parse, so that its sender is not left waiting. */
export function idAtEdges(head: string, tail: string): string | number | null {
  const match =
    new RegExp(String.raw`^\s*\{\s*(?:${otherKeys},\s*)*${idValue},`).exec(head) ??
    new RegExp(String.raw`,\s*${idValue}(?:,\s*${otherKeys})*\}\s*$`).exec(tail);
  const id = match?.[1];
  if (id === undefined) return null;
  return id.startsWith('"') ? id.slice(1, -1) : Number(id);
}
