// One HTTP request and its answer, apart from the server API that carries them.
import { type RpcError, rpcCodes } from "../../runtime/rpc-error.ts";
import { errorResponse, parseError, tooLarge, type RequestId } from "../wire/json-rpc.ts";

export interface Inbound {
  readonly method: string;
  readonly path: string;
  readonly isTls: boolean;
  /** @param name - In lower case. */
  header(name: string): string | undefined;
  /** The parsed JSON. Throws a `Refusal`. */
  body(limit: number): Promise<unknown>;
  /**
   * The same request with no body.
   * @param aborts - Its signal then follows the client, which holds memory until a finalizer runs.
   */
  request(aborts: boolean): Request;
  onDisconnect(listener: () => void): void;
}

/** An answer that is only text. It is far cheaper than a `Response`. */
export interface TextAnswer {
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
}

export type Answer = TextAnswer | Response;

/** Not `instanceof Response`: naming that global loads the whole of `fetch`. */
export function isText(answer: Answer): answer is TextAnswer {
  return typeof answer.body === "string";
}

const jsonType = { "content-type": "application/json" };

export function jsonAnswer(
  status: number,
  body: string,
  headers?: Record<string, string>,
): TextAnswer {
  return { status, headers: headers ? { ...jsonType, ...headers } : jsonType, body };
}

export const accepted: TextAnswer = { status: 202, headers: {}, body: "" };

/** Ends a request early, with a JSON-RPC error as the body. */
export class Refusal extends Error {
  readonly answer: TextAnswer;

  constructor(
    status: number,
    error: string | RpcError,
    headers?: Record<string, string>,
    id: RequestId | null = null,
  ) {
    const rpc = typeof error === "string" ? { code: rpcCodes.serverError, message: error } : error;
    super(rpc.message);
    this.answer = jsonAnswer(status, errorResponse(id, rpc), headers);
  }
}

export function refuseSize(limit: number): Refusal {
  return new Refusal(413, tooLarge(limit));
}

export function parseBody(text: string): unknown {
  try {
    // Trimming takes a BOM too.
    return JSON.parse(text.trim());
  } catch {
    throw new Refusal(400, parseError);
  }
}
