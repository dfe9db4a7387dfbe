import { isDeepStrictEqual } from "node:util";
import type {
  Manifest,
  ManifestOperation,
  ManifestResource,
  ManifestTool,
  ManifestVariable,
} from "../../compiler/model/manifest.ts";
import { generatedFormat } from "../../runtime/codecs/format.ts";
import { breaking, describeEdit, exposure, pairByName, safe, without } from "./change.ts";
import type { Change, Difference } from "./change.ts";
import { readFacts, readWords } from "./exact.ts";
import { compareSchemas } from "./schemas.ts";

type Operation = ManifestOperation & Partial<ManifestTool & ManifestResource>;

export type Surface = Pick<
  Manifest,
  "format" | "name" | "instructions" | "tools" | "resources" | "prompts" | "variables"
>;

export const emptySurface: Surface = {
  format: generatedFormat,
  tools: [],
  resources: [],
  prompts: [],
  variables: [],
};

export function compareManifests(before: Surface, after: Surface): Change[] {
  const read = before.format === 1 ? readWords : readFacts;
  const about = (subject: string, differences: Iterable<Difference>): Change[] =>
    Array.from(differences, (difference) => ({ subject, ...difference }));
  const operations = (kind: "tool" | "resource" | "prompt"): Change[] =>
    pairByName<Operation>(before[`${kind}s`], after[`${kind}s`]).flatMap(([name, was, is]) =>
      isDeepStrictEqual(was, is)
        ? []
        : about(`${kind} ${name}`, compareOperations(was && read(was), is && read(is))),
    );
  return [
    ...about("server", compareServers(before, after)),
    ...operations("tool"),
    ...operations("resource"),
    ...operations("prompt"),
    ...pairByName(before.variables, after.variables).flatMap(([name, was, is]) =>
      about(`variable ${name}`, compareVariables(was && read(was), is && read(is))),
    ),
  ];
}

function* compareServers(before: Surface, after: Surface): Generator<Difference> {
  if (before.name !== after.name) yield safe(describeEdit("the name", before.name, after.name));
  if (before.instructions !== after.instructions) yield safe("the instructions changed");
}

function* compareOperations(before?: Operation, after?: Operation): Generator<Difference> {
  if (!after) {
    yield breaking("was removed");
  } else if (!before) {
    const { mode = "read" } = after;
    yield mode === "read" ? safe("is new") : exposure(`is new, in mode ${mode}`);
  } else {
    yield* compareAccess(before, after);
    yield* compareTraits(before, after);
    yield* compareSchemas(before.inputSchema, after.inputSchema, "input");
    yield* compareResults(before, after);
  }
}

function* compareAccess(before: Operation, after: Operation): Generator<Difference> {
  if (before.mode !== after.mode) {
    // Only read is on by default, so a move to it opens the tool and a move from it closes it.
    const judge = after.mode === "read" ? exposure : breaking;
    yield judge(`mode changed from ${before.mode} to ${after.mode}`);
  }
  for (const scope of without(before.scopes, after.scopes)) {
    yield exposure(`no longer needs the scope \`${scope}\``);
  }
  for (const scope of without(after.scopes, before.scopes)) {
    yield breaking(`now needs the scope \`${scope}\``);
  }
  if (before.confirm !== after.confirm) {
    if (after.confirm === undefined) yield exposure("no longer asks for confirmation");
    else if (before.confirm === undefined) yield breaking("now asks for confirmation");
    else yield safe(describeEdit("the confirmation", before.confirm, after.confirm));
  }
  if (!isDeepStrictEqual(before.forms, after.forms)) {
    if (!before.forms) yield breaking("now asks the person to fill in a form");
    else yield safe(after.forms ? "its form changed" : "no longer asks for a form");
  }
}

/** How an edit to each field counts. Those that are `apart` have comparisons of their own. */
const judges = {
  uri: breaking,
  mimeType: breaking,
  title: safe,
  timeout: safe,
  rateLimit: safe,
  source: safe,
  idempotent: safe,
  nonDestructive: safe,
  closedWorld: safe,
  worker: safe,
  name: "apart",
  description: "apart",
  mode: "apart",
  scopes: "apart",
  confirm: "apart",
  forms: "apart",
  task: "apart",
  errors: "apart",
  reveals: "apart",
  returns: "apart",
  inputSchema: "apart",
  outputSchema: "apart",
  facts: "apart",
  undescribed: "apart",
} satisfies Record<keyof Operation, typeof safe | "apart">;

function* compareTraits(before: Operation, after: Operation): Generator<Difference> {
  for (const key of Object.keys(judges) as (keyof Operation)[]) {
    const judge = judges[key];
    if (judge === "apart" || isDeepStrictEqual(before[key], after[key])) continue;
    yield judge(describeEdit(key, before[key], after[key]));
  }
  if (before.task !== after.task) {
    const judge = after.task === "required" ? breaking : safe;
    yield judge(describeEdit("task", before.task, after.task));
  }
  if (before.description !== after.description) yield safe("has a new description");
  for (const code of without(after.errors, before.errors)) yield safe(`may now answer \`${code}\``);
  for (const code of without(before.errors, after.errors)) yield safe(`never answers \`${code}\``);
}

function* compareResults(before: Operation, after: Operation): Generator<Difference> {
  for (const field of without(after.reveals, before.reveals)) {
    yield exposure(`now reveals \`${field}\``);
  }
  for (const field of without(before.reveals, after.reveals)) {
    yield safe(`no longer reveals \`${field}\``);
  }
  if (before.returns !== after.returns) {
    const judge = before.returns === "nothing" ? exposure : breaking;
    yield judge(`its result changed from ${before.returns} to ${after.returns}`);
  }
  if (after.outputSchema) {
    const was = before.outputSchema ?? { type: "object", properties: {} };
    yield* compareSchemas(was, after.outputSchema, "output");
  } else if (before.outputSchema && before.returns === after.returns) {
    yield breaking("its result is no longer an object");
  }
}

function* compareVariables(
  before?: ManifestVariable,
  after?: ManifestVariable,
): Generator<Difference> {
  if (!after) yield safe("is no longer read");
  else if (after.required && !before?.required) yield breaking("must now be set");
  else if (!before) yield safe("is new");
  else if (before.required && !after.required) yield safe("is now optional");
  if (before && after) yield* compareSchemas(before.schema, after.schema, "input");
}
