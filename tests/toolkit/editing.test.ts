import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseToml, removeToml, setToml } from "../../src/cli/editing/toml.ts";
import { parseJsonc, removeJsonc, setJsonc } from "../../src/cli/editing/jsonc.ts";

const seeded = { seed: 7, numRuns: 300 };
const anyText = fc.string({ unit: "binary" });

describe("JSON with comments", () => {
  test.each([
    ["an empty file", "", '{\n  "a": {\n    "b": 1\n  }\n}\n'],
    ["only a comment", "// mine", '// mine\n{\n  "a": {\n    "b": 1\n  }\n}\n'],
    ["one line", '{"x":[1,2]}', '{"x":[1,2], "a": {"b":1}}'],
    [
      "a comment after the last key",
      '{\n  "x": [1, 2] // on x\n}',
      '{\n  "x": [1, 2], // on x\n  "a": {\n    "b": 1\n  }\n}',
    ],
    [
      "a BOM, CRLF, tabs and trailing commas",
      '\uFEFF{\r\n\t"x": 0,\r\n}\r\n',
      '\uFEFF{\r\n\t"x": 0,\r\n\t"a": {\r\n\t\t"b": 1\r\n\t},\r\n}\r\n',
    ],
    [
      "an object that holds only a comment",
      '{\n    "a": { // none yet\n    }\n}',
      '{\n    "a": { // none yet\n        "b": 1\n    }\n}',
    ],
    ["a key given twice", '{"a":{"b":2},"a":{"b":3}}', '{"a":{"b":2},"a":{"b":1}}'],
  ])("sets a key in %s", (_, before, after) => {
    expect(setJsonc(before, ["a", "b"], 1)).toBe(after);
  });

  test("keeps the comments around a removed key", () => {
    const text = '{\n  "x": 1, // on x\n  "a": 2,\n  // on y\n  "y": 3\n}';
    expect(removeJsonc(text, ["a"])).toBe('{\n  "x": 1, // on x\n  // on y\n  "y": 3\n}');
    expect(removeJsonc(text, ["y"])).toBe('{\n  "x": 1, // on x\n  "a": 2\n  // on y\n}');
  });

  test("removes a key from the section that readers take", () => {
    expect(removeJsonc('{"a":{},"a":{"b":1}}', ["a", "b"])).toBe('{"a":{},"a":{}}');
  });

  test.each([
    ['{\n  "a": 1\n  "b": 2\n}', "comma expected on line 3"],
    ["[]", "it does not hold a JSON object"],
    ['{ "a": 5 }', '"a" is not an object'],
  ])("refuses %j", (text, message) => {
    expect(() => setJsonc(text, ["a", "b"], 1)).toThrow(message);
  });

  test("keeps every other key and comment, whatever the layout", async () => {
    const gap = fc.constantFrom("", " ", "\n", "\n  ", "\r\n\t", " /* kept */ ", " // kept\n");
    const property = fc.tuple(gap, gap, fc.constantFrom("1", '"}"', "[1, 2]", "{}"), gap);
    const document = fc
      .tuple(fc.array(property, { maxLength: 3 }), fc.boolean(), gap)
      .map(([properties, hasTrailingComma, last]) => {
        const body = properties.map(
          ([a, b, value, c], index) => `${a}"k${index}":${b}${value}${c}`,
        );
        return `{${body.join(",")}${hasTrailingComma && body.length > 0 ? "," : ""}${last}}`;
      });
    const comments = (text) => text.split("kept").length;
    await fc.assert(
      fc.property(document, anyText, anyText, (text, name, value) => {
        const key = `new ${name}`;
        const edited = setJsonc(text, [key], [value]);
        expect(parseJsonc(edited)).toEqual({ ...parseJsonc(text), [key]: [value] });
        expect(setJsonc(edited, [key], [value])).toBe(edited);
        const removed = removeJsonc(edited, [key]);
        expect(parseJsonc(removed)).toEqual(parseJsonc(text));
        expect(comments(removed)).toBe(comments(text));
        const { k0: _, ...others } = parseJsonc(text);
        expect(parseJsonc(removeJsonc(text, ["k0"]))).toEqual(others);
      }),
      seeded,
    );
  });
});

describe("TOML", () => {
  const theirs = `model = "o5" # mine\nnote = """\n[mcp_servers.crm]\n"""\n\n[mcp_servers.other]\ncommand = 'x'\n`;
  const path = ["mcp_servers", "crm"] as const;

  test.each([
    ["LF", theirs],
    ["a BOM and CRLF", `\uFEFF${theirs.replaceAll("\n", "\r\n")}`],
    ["no text", ""],
  ])("adds a table to a file with %s, and takes it out again", (_, text) => {
    const edited = setToml(setToml(text, [...path, "command"], "node"), [...path, "args"], ["a"]);
    const added = '[mcp_servers.crm]\ncommand = "node"\nargs = ["a"]\n';
    expect(edited.replaceAll("\r", "")).toBe(text.replaceAll("\r", "") + (text && "\n") + added);
    expect(/(?<!\r)\n/.test(edited)).toBe(!text.includes("\r"));
    expect(removeToml(edited, path)).toBe(text);
  });

  test("changes a value in place, and removes a table with those inside it", () => {
    const text = `[mcp_servers."crm"]\ncommand = "old" # why\n\n# on other\n[other]\n\n[mcp_servers.crm.env]\nA = "1"\n`;
    expect(setToml(text, [...path, "command"], "new")).toBe(text.replace("old", "new"));
    expect(removeToml(text, path)).toBe("\n# on other\n[other]\n");
  });

  test("refuses what it cannot edit", () => {
    expect(() => parseToml("a = 1\nb = \n")).toThrow(/on line \d/);
    const inline = 'mcp_servers = { crm = { command = "x" } }\n';
    expect(() => setToml(inline, [...path, "command"], "y")).toThrow("written inline");
    expect(() => removeToml(inline, path)).toThrow("written inline");
  });

  test("any text stays text", async () => {
    await fc.assert(
      fc.property(anyText, anyText, (name, value) => {
        const edited = setToml(theirs, ["mcp_servers", `x${name}`, "args"], [value, "\x7F\\"]);
        expect(parseToml(edited).mcp_servers).toEqual({
          other: { command: "x" },
          [`x${name}`]: { args: [value, "\x7F\\"] },
        });
      }),
      seeded,
    );
  });
});
