// A client drops a tool whose `x-mcp-header` breaks the protocol's rules, so they are checked here.
import {
  childrenOf,
  identityOf,
  notesOf,
  visibleProperties,
} from "../../../model/shape-queries.ts";
import { Survey } from "../../../model/shape-survey.ts";
import type { ObjectShape, Property, Shape } from "../../../model/shape.ts";
import type { Session } from "../session.ts";

export function checkHeaders(session: Session, root: ObjectShape): void {
  const taken = new Set<string>();
  const seen = new Set<object>();
  let survey: Survey | undefined;

  const problemOf = (
    property: Property,
    name: string,
    owners: readonly Shape[],
  ): string | undefined => {
    survey ??= new Survey().add(root);
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) return "is not a valid name for an HTTP header";
    if (owners.some((owner) => owner.kind !== "object" || survey!.isShared(owner))) {
      return "is inside an array, a record, a union, or a type that the arguments use twice";
    }
    if (!isHeaderValue(property.shape)) return "is on a type that a header cannot carry";
    return taken.has(name.toLowerCase()) ? "is used twice" : undefined;
  };

  const visit = (shape: Shape, owners: readonly Shape[]): void => {
    if (seen.has(identityOf(shape))) return;
    seen.add(identityOf(shape));
    const path = [...owners, shape];
    if (shape.kind !== "object") return childrenOf(shape).forEach((child) => visit(child, path));
    for (const property of visibleProperties(shape)) {
      const { header } = notesOf(property);
      const problem = header && problemOf(property, header.name, path);
      if (problem) session.fail("invalid-header", header.span, { name: header.name, problem });
      if (header) taken.add(header.name.toLowerCase());
      visit(property.shape, path);
    }
    if (shape.rest) visit(shape.rest.value, [...path, { kind: "map", ...shape.rest }]);
  };
  visit(root, []);
}

function isHeaderValue(shape: Shape): boolean {
  if (shape.kind === "number") return shape.integer === true;
  if (shape.kind !== "literal")
    return ["string", "boolean", "builtin", "never"].includes(shape.kind);
  const { values } = shape;
  return (
    values.every(Number.isInteger) ||
    values.every(
      (each) => typeof each === "string" || (each === values[0] && typeof each === "boolean"),
    )
  );
}
