import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "../../src/cli/arguments/parse.ts";
import { plainArguments } from "../../src/cli/arguments/plain.ts";
import { registry } from "../../src/cli/registry.ts";
import { mcpgen, scratchFolder } from "../support/project.ts";
import { mcpgenHere } from "./support.ts";

const folder = scratchFolder();
const commands = await Promise.all(
  [...registry].map(async ([name, { load }]) => [name, (await load()).default]),
);

test("the help names every command", async () => {
  const { status, stdout } = await mcpgen(folder, []);
  expect(status).toBe(0);
  for (const name of registry.keys()) expect(stdout).toContain(`mcpgen ${name} `);
});

test("a command's help has its examples, and the server's settings", async () => {
  const { stdout } = await mcpgen(folder, ["serve", "--help"]);
  expect(stdout).toContain("mcpgen serve --http 3000");
  expect(stdout).toContain("--log-level");
  expect(stdout).not.toContain("--api-key");
});

test.for(commands)("the examples of %s are accepted", async ([name, command]) => {
  expect(command.examples).not.toHaveLength(0);
  for (const [line] of command.examples) {
    const words = line.replace(/ [<>|].*/, "").match(/'[^']*'|"[^"]*"|\S+/g);
    expect(words[0]).toBe(name);
    await expect(parse(name, "", command, words.slice(1))).resolves.toBeTypeOf("object");
  }
});

test.for([
  [["biuld"], "Did you mean build?"],
  [["build", "--chek"], "Unknown argument: chek"],
  [["build", "extra"], "Unknown argument: extra"],
  [["build", "--out"], "Not enough arguments following: out"],
  [["build", "--out", "a", "--out", "b"], "--out was given more than once"],
  [["build", "--watch", "--check"], "--watch does not go with --check"],
  [["build", "--cwd", "nowhere"], "there is no folder nowhere"],
  [["call"], "Not enough non-option arguments"],
  [["call", "add", "{a:1}"], "The arguments are not JSON"],
  [["serve", "--modes", "wirte"], "Bad value for --modes"],
])("mcpgen %j is refused, with no stack and no colour", async ([args, message]) => {
  // A command that runs a server takes over the process's streams.
  const start = /^(call|serve)$/.test(args[0]) ? mcpgen : mcpgenHere;
  const { status, stdout, stderr } = await start(folder, args);
  expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
  expect(stderr).toContain(message);
  expect(stderr).not.toContain("    at ");
  expect(stderr).not.toContain("\u001B");
});

test("a command line that is read without yargs means what it would to yargs", async () => {
  const values = ["a", "3", "007", "true", "help", "", "-", "--", "'a'", "a b", '{"a":1}', "a=b"];
  const lines = commands.map(([name, command]) => {
    const flags = [...Object.keys(command.flags ?? {}), "cwd"].map((flag) => `--${flag}`);
    const word = fc.oneof(fc.constantFrom(...flags), fc.constantFrom(...values));
    return fc.tuple(fc.constant(name), fc.array(word, { maxLength: 4 }));
  });
  const byName = new Map(commands);
  await fc.assert(
    fc.asyncProperty(fc.oneof(...lines), async ([name, argv]) => {
      const plain = plainArguments(byName.get(name), argv);
      fc.pre(plain !== undefined);
      const { _, $0: __, ...full } = await parse(name, "", byName.get(name), argv);
      expect(plain).toEqual(full);
    }),
    { seed: 1, numRuns: Number(process.env.RUNS ?? 200) },
  );
});
