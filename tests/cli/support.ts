import { vi } from "vitest";

let printed;

// The CLI takes hold of these as it loads.
const writes = ["stdout", "stderr"].map((name) => {
  const { write } = process[name];
  process[name].write = (text, done) => ((printed[name] += text), done?.());
  return () => (process[name].write = write);
});
const { main } = await import("../../src/cli/main.ts");
for (const restore of writes) restore();

/** Runs a command that loads none of the user's code in this process, where the compiler is warm. */
export async function mcpgenHere(folder, args) {
  const result = (printed = { status: 0, stdout: "", stderr: "" });
  const before = process.cwd();
  using _exit = vi.spyOn(process, "exit").mockImplementation((code) => (result.status = code ?? 0));
  using _listen = vi.spyOn(process.stdout, "on").mockReturnThis();
  process.chdir(folder);
  try {
    await main(args);
  } finally {
    process.chdir(before);
  }
  return result;
}
