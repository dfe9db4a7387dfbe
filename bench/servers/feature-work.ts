// What the tools, resources and prompts beyond search do, on every subject.

export interface Tree {
  label: string;
  children: Tree[];
}

/** Each level fits two branches until its last field, so a decoder that backtracks is exponential. */
export type Chain = null | { next: Chain; left: number } | { next: Chain; right: number };

/** How many members the wide union has. */
export const eventKinds = 200;

export function noteText(id: string): string {
  return `The text of note ${id}.`;
}

export function reviewPrompt(topic: string): string {
  return `Review what is known about ${topic}.`;
}

export function chainLength(chain: Chain): number {
  return chain ? 1 + chainLength(chain.next) : 0;
}
