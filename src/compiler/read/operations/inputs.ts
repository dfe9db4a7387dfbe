// Sorts a method's parameters into what is injected and what the caller sends.
import { diagnose } from "../../diagnostics/catalog.ts";
import type { Form, Supply } from "../../model/server.ts";
import { childrenOf, resolve, visibleProperties } from "../../model/shape-queries.ts";
import type { ObjectShape, Shape } from "../../model/shape.ts";
import { descriptionOf, noDocs } from "../comments/docs.ts";
import type { Parameter } from "../declarations/signatures.ts";
import { ambientOf, isElicit } from "../declarations/special-types.ts";
import type { Reading } from "../reading.ts";
import { nameSpanOf } from "../symbols.ts";
import type { Makers } from "../wiring/makers.ts";
import type { Links } from "./links.ts";

/** A reading on behalf of one server. */
export interface ServerReading extends Reading {
  readonly makers: Makers;
  /** The makers that the server would have if it included the whole project. */
  readonly allMakers: Makers | undefined;
  readonly links: Links;
}

export interface Inputs {
  readonly input: ObjectShape;
  readonly forms: readonly Form[];
  readonly supplies: readonly Supply[];
}

export function injectedFor(reading: ServerReading, parameter: Parameter): Supply | undefined {
  const ambient = ambientOf(reading, parameter.type);
  if (ambient) return { kind: ambient };
  const maker = reading.makers.perCallFor(parameter, reading.report);
  if (maker) return { kind: "provided", maker };
  const missed = reading.allMakers?.perCallFor(parameter, () => {});
  if (missed) {
    const values = { name: parameter.name, provider: missed.source.name };
    reading.report(diagnose("provider-left-out", nameSpanOf(parameter.declaration), values));
  }
  return missed && { kind: "caller" };
}

export function readInputs(reading: ServerReading, parameters: readonly Parameter[]): Inputs {
  const { types, report } = reading;
  const injected = parameters.map((parameter): Supply | undefined =>
    isElicit(reading, parameter.type)
      ? { kind: "answer", name: parameter.name }
      : injectedFor(reading, parameter),
  );
  const sent = parameters.filter((_, index) => !injected[index]);
  const asked = parameters.filter((_, index) => injected[index]?.kind === "answer");
  const { shape, flattened } = types.readArguments(sent);

  for (const { anonymous, declaration } of flattened ? asked : [...sent, ...asked]) {
    if (anonymous) report(diagnose("unnamed-parameter", nameSpanOf(declaration), {}));
  }
  if (sent[0] && mentionsCaller(reading, shape)) {
    const named = shape.properties.find((property) => mentionsCaller(reading, property.shape));
    const culprit = sent.find(({ name }) => name === named?.name) ?? sent[0];
    report(
      diagnose("injected-in-argument", nameSpanOf(culprit.declaration), { name: culprit.name }),
    );
  }
  return {
    input: shape,
    forms: asked.map((parameter) => readForm(reading, parameter)),
    supplies: parameters.map(
      ({ name }, index) =>
        injected[index] ?? (flattened ? { kind: "arguments" } : { kind: "argument", name }),
    ),
  };
}

function readForm({ types, report }: Reading, parameter: Parameter): Form {
  const { name, declaration, description, docs = noDocs } = parameter;
  const question = description || descriptionOf(docs) || "";
  if (!question) report(diagnose("missing-question", nameSpanOf(declaration), { name }));
  return { name, question, shape: types.readForm(parameter) };
}

const cleared = new WeakSet<Shape>();

/** Whether a caller could send something that the method takes for a `Caller` or a `Context`. */
function mentionsCaller({ project }: Reading, root: Shape): boolean {
  const shapes = new Set([root]);
  for (const shape of shapes) {
    if (cleared.has(shape)) continue;
    const files =
      shape.kind === "object" ? visibleProperties(shape).map(({ span }) => span.file) : [];
    const isAmbient = (file: string): boolean =>
      /\/(caller|context)(\.d)?\.ts$/.test(file) && project.packages.isMcpgen(file);
    if (files.some(isAmbient)) return true;
    for (const child of childrenOf(shape)) shapes.add(resolve(child));
  }
  for (const shape of shapes) cleared.add(shape);
  return false;
}
