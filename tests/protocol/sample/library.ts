import { ToolError, type Caller, type Context, type Message, type ResourceEntry } from "mcpgen";
import { ProtocolError } from "mcpgen/sdk";

export class Library {
  /**
   * The welcome page.
   * @resource lib://welcome
   * @mimeType text/markdown
   */
  welcome(): string {
    return "# Welcome";
  }

  /** @resource lib://logo */
  async logo(): Promise<Uint8Array> {
    return Uint8Array.of(1, 2, 3);
  }

  /**
   * One book.
   * @resource `lib://books/{id}{?format}`
   * @list books
   */
  book(
    /** @integer @minimum 1 */ id: number,
    format: "short" | "long" = "short",
  ): { id: number; format: string } | undefined {
    const row = { id, format, cost: 12 };
    return id < 100 ? row : undefined;
  }

  books(): (string | ResourceEntry)[] {
    const second = { uri: "lib://books/2", name: "Emma", shelf: "private" };
    return ["lib://books/1", second];
  }

  /** @resource `lib://files/{+path}` */
  file(/** @complete paths */ path: string): string {
    return `file ${path}`;
  }

  paths(typed: string): string[] {
    if (typed === "boom") throw new Error("the index at db.internal is down");
    return Array.from({ length: 150 }, (_, index) => `${typed}${index}`);
  }

  /** @resource `lib://files/{name}/size` */
  size(name: string): number {
    return name.length;
  }

  /**
   * @resource `lib://payroll/{person}`
   * @scope payroll
   * @list people
   */
  payroll(person: "ann" | "bob", caller: Caller): string {
    return `${person}, for ${caller.id}`;
  }

  people(): string[] {
    return ["lib://payroll/ann"];
  }

  /** @resource lib://broken */
  broken(): string {
    throw new Error("the disk at db.internal is full");
  }

  /**
   * @resource lib://scarce
   * @rateLimit 1/h
   */
  scarce(): string {
    return "once";
  }

  /**
   * Review a book.
   * @prompt
   * @param title - Which book.
   */
  review(
    title: string,
    tone: "kind" | "keen" | "harsh" = "kind",
    /** @integer */ words = 50,
  ): string {
    if (title === "!") throw new ProtocolError(-32002, "Gone.");
    if (title === "?") throw new ToolError("No such book.", { code: "unknown_book" });
    return `Review ${title}: ${tone}, ${words + 1} words`;
  }

  /**
   * @prompt
   * @scope payroll
   * @rateLimit 2/h
   */
  raise(person: "ann" | "bob"): Message[] {
    return [{ role: "assistant", content: `A raise for ${person}` }];
  }

  /** @tool write */
  touch(uris: string[], context: Context): void {
    for (const uri of uris) context.server.resourceUpdated(uri);
  }

  /** @tool write */
  toggle(pattern: string, on: boolean, context: Context): string[] {
    return on ? context.server.enable(pattern) : context.server.disable(pattern);
  }
}
