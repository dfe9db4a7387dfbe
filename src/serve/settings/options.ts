import type { Caller } from "../../runtime/caller.ts";
import type { LogLevel } from "../../runtime/log.ts";
import type { Middleware } from "../../runtime/middleware.ts";
import type { Awaitable, Mode } from "../../runtime/operations.ts";

export interface NamedKey {
  /** The caller's id. */
  readonly id: string;
  /** The environment variable that holds the key. */
  readonly env: string;
  readonly scopes?: readonly string[] | undefined;
}

export interface JwtAuth {
  readonly issuer: string;
  readonly audience: string;
  /** The URL of the issuer's key set. */
  readonly jwks: string;
}

/** Gives the request's caller, or nothing to refuse it. The request has no body. */
export type AuthFunction = (
  request: Request,
) => Awaitable<(Pick<Caller, "id"> & Partial<Caller>) | null | undefined>;

export interface AuthSchemes {
  readonly keys?: readonly NamedKey[] | undefined;
  readonly jwt?: JwtAuth | undefined;
}

export type Auth = "none" | AuthSchemes | AuthFunction;

/** Settings from code. The `MCPGEN_CONFIG` file, the environment and flags override them. */
export interface ServerOptions {
  readonly name?: string | undefined;
  readonly version?: string | undefined;
  /** Only `read` is on by default. */
  readonly modes?: readonly Mode[] | undefined;
  /** Of the local or single-key caller. `*` is all. */
  readonly scopes?: readonly string[] | undefined;
  /** Patterns of the tools to publish. `execute()` reaches the rest. */
  readonly tools?: readonly string[] | undefined;
  /** Sends results as `{ ok, data, error }`. */
  readonly envelope?: boolean | undefined;
  /** Publishes the tool `server_status`. */
  readonly statusTool?: boolean | undefined;
  readonly logLevel?: LogLevel | undefined;
  readonly logFile?: string | undefined;
  /** The port to serve HTTP on, in place of stdio. */
  readonly http?: number | undefined;
  readonly host?: string | undefined;
  /** The path of a PEM file. */
  readonly tlsCert?: string | undefined;
  /** The path of a PEM file. */
  readonly tlsKey?: string | undefined;
  readonly allowedHosts?: readonly string[] | undefined;
  readonly allowedOrigins?: readonly string[] | undefined;
  /** One bearer key. */
  readonly apiKey?: string | undefined;
  readonly auth?: Auth | undefined;
  /** For each HTTP caller, such as `6000/min`. */
  readonly rateLimit?: string | undefined;
  /** Such as `30s`. */
  readonly timeout?: string | undefined;
  readonly taskTimeout?: string | undefined;
  readonly taskWait?: string | undefined;
  readonly confirm?: "ask" | "token" | undefined;
  /** Bytes, or a size such as `4MiB`. */
  readonly maxMessageBytes?: number | string | undefined;
  readonly maxDepth?: number | undefined;
  readonly maxResultBytes?: number | string | undefined;
  readonly maxInFlight?: number | undefined;
  readonly redisUrl?: string | undefined;
  /** The first is outermost. */
  readonly middleware?: readonly Middleware[] | undefined;
}
