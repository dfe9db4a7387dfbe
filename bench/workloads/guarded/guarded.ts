import { type Query, search } from "../../servers/work.ts";

/** The same search three times, so that only the guards differ. */
export class Guarded {
  /** @tool read */
  open(input: Query) {
    return search(input);
  }

  /**
   * @tool read
   * @scope records:read
   * @rateLimit 1000000000/min
   */
  guardedRead(input: Query) {
    return search(input);
  }

  /**
   * @tool write
   * @scope records:write
   * @rateLimit 1000000000/min
   */
  guardedWrite(input: Query) {
    return search(input);
  }
}
