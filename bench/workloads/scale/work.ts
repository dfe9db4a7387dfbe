import { type Query, search } from "../../servers/work.ts";

export class Work {
  /** @tool read @task */
  queued(input: Query): ReturnType<typeof search> {
    return search(input);
  }

  /** @tool read @worker */
  threaded(input: Query): ReturnType<typeof search> {
    return search(input);
  }

  /** @tool read @worker */
  spin(ms: number): void {
    for (const end = performance.now() + ms; performance.now() < end;);
  }
}
