import { diagnose } from "../diagnostics/catalog.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { argumentNames, type Operation, type Server } from "../model/server.ts";
import { tagOf } from "../model/tags.ts";

const wireName = /^[A-Za-z][A-Za-z0-9_-]{0,63}$/;

export function* checkNames({ operations }: Server): Generator<Diagnostic> {
  const hasTasks = operations.some((operation) => tagOf(operation, "task"));
  const builtIn = ["server_status", ...(hasTasks ? ["task_result", "task_cancel"] : [])];
  const firstWith = new Map<string, Operation>();

  for (const operation of operations) {
    const { kind, name, label } = operation;
    const span = tagOf(operation, "name")?.span ?? operation.span;
    if (!wireName.test(name)) yield diagnose("invalid-name", span, { kind, name });
    if (kind === "tool" && builtIn.includes(name)) {
      yield diagnose("reserved-name", span, { name, owner: "a built-in tool" });
    }
    if (
      kind === "tool" &&
      tagOf(operation, "confirm") &&
      argumentNames(operation).includes("confirmation")
    ) {
      const owner = "the argument that carries a @confirm tool's ticket";
      yield diagnose("reserved-name", operation.span, { name: "confirmation", owner });
    }

    const namesake = firstWith.getOrInsert(`${kind} ${name}`, operation);
    if (namesake !== operation) {
      yield diagnose("duplicate-name", span, { kind, name, first: namesake.label, second: label });
    }
    const uri = tagOf(operation, "resource");
    const pattern = uri?.value.replaceAll(/\{\?[^}]*\}|(?<=\{\+?)[\w.-]+/g, "");
    const rival = uri && firstWith.getOrInsert(`uri ${pattern}`, operation);
    if (uri && rival && rival !== operation) {
      yield diagnose("duplicate-uri", uri.span, {
        uri: uri.value,
        first: rival.label,
        second: label,
      });
    }
  }
}
