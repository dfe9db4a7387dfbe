import type { Context } from "mcpgen";
import {
  type Chain,
  chainLength,
  noteText,
  reviewPrompt,
  type Tree,
} from "../../servers/feature-work.ts";
import { type Query, search } from "../../servers/work.ts";

interface Hit {
  id: number;
  title: string;
  score: number;
  starred: boolean;
}

export class Features {
  /** @tool read */
  async searchLater(input: Query) {
    return search(input);
  }

  /** @tool read */
  countRecords(records: Hit[]): { count: number } {
    return { count: records.length };
  }

  /** @tool read */
  countLinks(input: { chain: Chain }): { count: number } {
    return { count: chainLength(input.chain) };
  }

  /** @tool read */
  echoTree(input: { tree: Tree }): { tree: Tree } {
    return input;
  }

  /** @tool read */
  echoBytes(data: Uint8Array): { data: Uint8Array } {
    return { data };
  }

  /** @tool read */
  reportProgress(count: number, context: Context): { count: number } {
    context.progress(1, 2);
    return { count };
  }

  /** @resource `notes://all/{id}` */
  note(id: string): string {
    return noteText(id);
  }

  /** @prompt */
  review(topic: string): string {
    return reviewPrompt(topic);
  }
}
