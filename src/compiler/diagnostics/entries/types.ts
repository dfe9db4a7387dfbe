import type { CatalogEntry } from "../diagnostic.ts";

export const typeEntries = {
  "unsupported-type": {
    message: "`{{path}}` is {{what}}, which JSON cannot carry.",
    remedy: "Use plain data here, leave it out of the type, or mark its property `@hidden`.",
  },
  "unresolved-type": {
    message: "`{{name}}` does not resolve, so the type that uses it cannot be known.",
    remedy: "{{hint}}Import or declare it, or install the package that has its types.",
  },
  "broken-type": {
    message: "TypeScript cannot work out the type of `{{path}}`.",
    remedy: "Run `tsc` and fix the error that it finds there, or write the type out.",
  },
  "untyped-value": {
    message: "`{{path}}` has no type, so nothing says what a caller may send.",
    remedy: "Give it a type. To take any JSON, write `unknown`.",
  },
  "open-generic": {
    message: "`{{path}}` has the type `{{type}}`, which is not known until a call fills it in.",
    remedy: "Serve a method with concrete types that calls the generic one.",
  },
  "class-input": {
    message: "`{{path}}` is the class `{{name}}`, which has {{what}}. A caller sends only data.",
    remedy: "Take an interface, and make the instance in the method, so that its checks run.",
  },
  "unrun-check": {
    message:
      "`{{name}}` has only the type of the schema `{{source}}`, so {{check}} in it would not run.",
    remedy:
      "Call the schema's `parse` in the method, or restate each of its checks as a tag there, such as `/** @minLength 3 */`.",
  },
  "map-key": {
    message: "`{{path}}` is a Map whose keys are not strings, as those of a JSON object are.",
    remedy: "Use string keys, or an array of pairs.",
  },
  "mixed-index-signatures": {
    message: "`{{path}}` has index signatures with different value types.",
    remedy: "Give them one type, or put each under a property of its own.",
  },
  "endless-type": {
    message: "`{{name}}` holds a new variant of itself {{limit}} levels down, and may never end.",
    remedy: "Let it recur with the same type arguments, or cut it off with `unknown`.",
  },
  "type-too-large": {
    message: "The type of `{{path}}` {{what}}.",
    remedy: "Name the fields that a model needs, with `Pick` or a type of your own.",
  },
  "hidden-required": {
    message: "`{{path}}` is `@hidden`, so no caller can send it, but it is required.",
    remedy: "Make it optional, or give it a default.",
  },
  "hidden-result": {
    message: "The result's type is `@hidden`, so nothing of it could be sent.",
    remedy: "Return another type, or take the tag off this one.",
  },
  "hidden-in-result": {
    message: "`{{path}}` may hold the value of `{{source}}`, which is `@hidden`.",
    remedy:
      "Leave it out, or mark this field `@hidden` too. In place of `unknown` or an index signature, write a type that names the fields to send. To send this one, name it there with a plain type.",
  },
  "lost-tag": {
    message:
      "The `@{{tag}}` of `{{source}}` cannot be followed into `{{path}}`, and would not hold there.",
    remedy: "Write this type out, without a condition, `infer` or a type inferred from a value.",
  },
  "secret-in-result": {
    message: "`{{path}}` looks like a secret, and would be sent to the model.",
    remedy: "Mark it `@hidden` or leave it out of the type. To send it, add `@reveals {{name}}`.",
  },
  "untyped-result": {
    message: "`{{path}}` is `any` or `unknown`, so whatever it holds would be sent to the model.",
    remedy: "Write the type that should leave. To send it whole, add `@reveals {{name}}`.",
  },
  "unknown-reveal": {
    message: "`@reveals {{name}}` names no field of the result.",
    remedy: "{{hint}}Name a field by itself, without its path, or remove the tag.",
  },
  "misplaced-constraint": {
    message: "`@{{tag}}` applies to {{target}}, and `{{path}}` is not one.",
    remedy: "Remove the tag. To constrain the items of an array, tag an alias of their type.",
  },
  "invalid-constraint": {
    message: "`@{{tag}}` takes {{expected}}, not `{{value}}`.",
    remedy: "Put only that after the tag, and any prose before the first tag.",
  },
  "unknown-format": {
    message: "`{{format}}` is not a format that mcpgen can check.",
    remedy: "{{hint}}Use `@pattern`, or one of: {{formats}}.",
  },
  "invalid-pattern": {
    message: "The pattern is not valid: {{reason}}.",
    remedy:
      "Write a JavaScript regular expression that is valid with the `u` flag, without slashes or flags.",
  },
  "impossible-constraints": {
    message: "No value of `{{path}}` can meet all of its constraints: {{rules}}.",
    remedy: "Correct the bounds. Those of an alias hold as well as the property's own.",
  },
  "invalid-default": {
    message: "The default of `{{path}}` does not fit: {{problem}}.",
    remedy: "Write a literal that fits the type and its constraints, with text in quotes.",
  },
  "unknown-field": {
    message: "`@param {{path}}` names no field of that parameter.",
    remedy: "{{hint}}Correct the name, or remove the tag.",
  },
  "invalid-argument-name": {
    message: "Hosts refuse `{{name}}` as the name of an argument.",
    remedy: "Use 1 to 64 ASCII letters, digits, `_`, `.` or `-`, or move it into a nested object.",
  },
  "invalid-header": {
    message: "`@header {{name}}` {{problem}}.",
    remedy:
      "Put it on a string, a boolean or an `@integer` outside any array or union, and give each a name of its own, such as `Region`.",
  },
  "invalid-form": {
    message: "A form cannot show `{{path}}`.",
    remedy:
      "Ask for an object whose fields are strings, numbers, booleans, unions of string literals, or arrays of such a union.",
  },
} as const satisfies Record<string, CatalogEntry>;
