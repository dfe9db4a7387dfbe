import { diagnose } from "../diagnostics/catalog.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { camelCase } from "../model/naming.ts";
import { makersOf, rootsOf, type Server } from "../model/server.ts";
import { notesOf } from "../model/shape-queries.ts";
import { tagOf } from "../model/tags.ts";
import {
  blockOf,
  inBuildOrder,
  isGiven,
  isPerCall,
  type Maker,
  makersNeededBy,
  type Need,
  suppliedNeeds,
  unmetNeedOf,
} from "../model/wiring.ts";

export function* checkWiring(server: Server): Generator<Diagnostic> {
  const order = inBuildOrder(rootsOf(server));
  yield* checkCycles(order);
  for (const maker of order) {
    const { name, span } = maker.source;
    const reason = blockOf(maker);
    const at = unmetNeedOf(maker)?.span ?? span;
    if (reason && maker.kind === "class") {
      yield diagnose("unwired-class", at, { name, reason, key: camelCase(name) });
    } else if (reason) {
      yield diagnose("unwired-provider", at, { name, reason });
    }
    const isLasting = maker.kind === "class" || server.options.includes(maker);
    for (const need of suppliedNeeds(maker)) yield* checkNeed(need, isLasting ? name : undefined);
  }

  for (const instance of new Set(
    server.operations.flatMap(({ call }) =>
      "instance" in call.callee ? [call.callee.instance] : [],
    ),
  )) {
    const need = instance.kind === "provider" && instance.needs.find(isPerCallNeed);
    if (need) yield* checkNeed(need, instance.makes?.name);
  }
  const [first, second] = server.options;
  if (first && second) {
    const names = { first: first.source.name, second: second.source.name };
    yield diagnose("duplicate-options", second.source.span, names);
  }
}

/** @param lasting - The name of what takes it, where that is made once for all calls. */
function* checkNeed(need: Need, lasting: string | undefined): Generator<Diagnostic> {
  const { from, name, type, span } = need;
  if (lasting && isPerCallNeed(need)) {
    yield diagnose("per-call-in-constructor", span, { owner: lasting, name, type });
  }
  if (from.kind !== "env") return;
  if (!/^[A-Za-z_]\w*$/.test(from.tag.value)) {
    const expected = "the name of a variable, such as DATABASE_URL, and nothing else";
    yield diagnose("invalid-tag", from.tag.span, { name: "env", expected });
  }
  if (notesOf(from.value).default?.applied) yield diagnose("env-default", span, { name });
}

function isPerCallNeed({ from }: Need): boolean {
  return from.kind === "maker"
    ? isPerCall(from.maker)
    : from.kind !== "env" && from.kind !== "nowhere";
}

/** In build order, only the need that closes a cycle comes after what needs it. */
function* checkCycles(order: readonly Maker[]): Generator<Diagnostic> {
  const made = new Set<Maker>();
  for (const maker of order) {
    for (const { from, span } of suppliedNeeds(maker)) {
      if (from.kind !== "maker" || made.has(from.maker)) continue;
      const chain = [maker, ...wayBetween(from.maker, maker)].map(({ source }) => source.name);
      yield diagnose("wiring-cycle", span, { chain: chain.join(" → ") });
    }
    made.add(maker);
  }
}

function wayBetween(start: Maker, goal: Maker): readonly Maker[] {
  const ways = new Map([[start, [start]]]);
  for (const [maker, way] of ways) {
    for (const next of makersNeededBy(maker)) ways.getOrInsert(next, [...way, next]);
  }
  return ways.get(goal) ?? [];
}

/** An unused provider of options or of a caller's client is often one whose type is slightly off. */
export function* checkUnusedProviders(servers: readonly Server[]): Generator<Diagnostic> {
  const idOf = ({ source }: Maker): string => `${source.file}#${source.exported}`;
  // What a class needs counts even while that class cannot be wired.
  const needed = new Set(servers.flatMap(rootsOf));
  for (const { needs } of needed) {
    for (const { from } of needs) if (from.kind === "maker") needed.add(from.maker);
  }
  const used = new Set(needed.values().map(idOf));
  for (const server of servers) {
    for (const { source } of server.providers.filter((provider) => !used.has(idOf(provider)))) {
      yield diagnose("unused-provider", source.span, { name: source.name });
    }
  }
}

export function* checkWorkers({ operations }: Server): Generator<Diagnostic> {
  for (const inFile of Map.groupBy(operations, ({ file }) => file).values()) {
    // A thread builds all that a source file's operations need.
    const given = makersOf(inFile).find(isGiven);
    for (const operation of inFile) {
      const tag = tagOf(operation, "worker");
      if (tag && given) yield diagnose("invalid-worker", tag.span, { name: given.source.name });
    }
  }
}
