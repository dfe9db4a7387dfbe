import type { Caller } from "../runtime/caller.ts";
import type { CallError } from "../runtime/errors.ts";
import type { ServerHandle } from "../runtime/handle.ts";
import type { Tool } from "../runtime/operations.ts";

export type CallResult<Data = unknown> =
  | { readonly ok: true; readonly data: Data; readonly error: null }
  | { readonly ok: false; readonly data: null; readonly error: CallError };

type ArgumentsOf<Row> = Row extends Tool<infer Wire> ? Wire : never;
type DataOf<Row> = Row extends Tool<unknown, infer Data> ? Data : never;

/** A caller of `execute()`, who has no scopes or claims unless given some. */
export type CallerInit = Pick<Caller, "id"> & Partial<Caller>;

/** The arguments may be left out where none is required. */
type ExecuteParameters<Wire> =
  Record<never, never> extends Wire
    ? [args?: Wire, caller?: CallerInit]
    : [args: Wire, caller?: CallerInit];

/** A generated server, with its services made. */
export interface Server<Tools = Readonly<Record<string, Tool>>>
  extends ServerHandle, AsyncDisposable {
  /** Reads the flags, and serves on stdio or HTTP until told to stop. */
  run(argv?: readonly string[]): Promise<void>;
  /** A web-standard handler, for any mount path. It needs `auth` or `apiKey` to be set. */
  readonly fetch: (request: Request) => Promise<Response>;
  /**
   * A handler for `node:http` or Express, for any mount path. It needs `auth` or `apiKey` too.
   * Its types are loose, so that mcpgen's types do not need `@types/node`.
   */
  readonly nodeHandler: (
    request: { readonly headers: object },
    response: { readonly headersSent: boolean },
  ) => void;
  /** Calls a tool through the same checks as a client would pass. A failed call resolves too. */
  execute<Name extends keyof Tools & string>(
    name: Name,
    ...rest: ExecuteParameters<ArgumentsOf<Tools[Name]>>
  ): Promise<CallResult<DataOf<Tools[Name]>>>;
  /** Lets calls in flight finish, then disposes the services. */
  close(): Promise<void>;
}
