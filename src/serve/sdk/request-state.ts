// `requestState` passes through the client, so it is signed, and bound to the call that it is for.
import {
  createRequestStateCodec,
  type RequestStateCodec,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { answerWithinMs } from "../asking/tickets.ts";
import type { Store } from "../store/store.ts";
import { badRequestState } from "./errors.ts";

export interface RequestState {
  /** For what was asked before the method started. */
  readonly ticket?: string | undefined;
  /** What the method gave to `inputRequired`. */
  readonly own?: string | undefined;
}

type Bound = RequestState & { readonly binding: string };

const codecs = new WeakMap<Uint8Array, RequestStateCodec<Bound>>();

async function codecOf(store: Store): Promise<RequestStateCodec<Bound>> {
  return codecs.getOrInsertComputed(await store.signingKey(), (key) =>
    createRequestStateCodec({ key, ttlSeconds: answerWithinMs / 1000 }),
  );
}

/** @param binding - From `bindingOf`. */
export async function signState(
  store: Store,
  state: RequestState,
  binding: string,
): Promise<string> {
  return (await codecOf(store)).mint({ ...state, binding });
}

export async function verifyState(
  store: Store,
  signed: string,
  binding: string,
  mcp: ServerContext,
): Promise<RequestState> {
  const codec = await codecOf(store);
  const state = await codec.verify(signed, mcp).catch(() => undefined);
  if (state?.binding !== binding) throw badRequestState();
  return state;
}
