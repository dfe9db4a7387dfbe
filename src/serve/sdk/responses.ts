import { rpcCodes } from "../../runtime/rpc-error.ts";
import { errorResponse } from "../wire/json-rpc.ts";

export interface Accepts {
  readonly json: boolean;
  readonly stream: boolean;
}

/** A stream goes only to a client that names it, so that `curl` gets plain JSON. */
export function acceptsOf(request: Request): Accepts {
  const accept = request.headers.get("accept") ?? "*/*";
  return {
    json: /application\/json|\*\/\*|application\/\*/i.test(accept),
    stream: /text\/event-stream/i.test(accept),
  };
}

export function refuse(
  status: number,
  message: string,
  code: number = rpcCodes.serverError,
): Response {
  const headers = {
    "content-type": "application/json",
    ...(status === 405 && { allow: "GET, POST" }),
  };
  return new Response(errorResponse(null, { code, message }), { status, headers });
}

export function accept(): Response {
  return new Response(null, { status: 202 });
}
