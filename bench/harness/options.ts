import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

export const { values: options, positionals: chosenSections } = parseArgs({
  allowPositionals: true,
  options: {
    quick: { type: "boolean", default: false },
    write: { type: "boolean", default: false },
    reuse: { type: "boolean", default: false },
    work: { type: "string", default: ".work" },
    help: { type: "boolean", default: false },
  },
});

export const benchFolder = join(import.meta.dirname, "..");
export const repository = join(benchFolder, "..");
/** Holds all that a run generates. It is inside bench/, so that the peers' packages resolve. */
export const workFolder = resolve(benchFolder, options.work);
/** Where mcpgen is installed, apart from the peers so that it cannot shadow their packages. */
export const userFolder = join(workFolder, "user");
export const mcpgenBin = join(userFolder, "node_modules/mcpgen/dist/bin.js");

/** The environment of every measured process, with nothing of the shell's that would tilt it. */
export const baseEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(MCPGEN_|NODE_(?!EXTRA_CA))/.test(name)),
  ),
  MCPGEN_RATE_LIMIT: "1000000000/min",
};

/** A file of servers/, as the plain JavaScript that set-up made of it. */
export function serverScript(name: string): string {
  return join(workFolder, "servers", `${name}.js`);
}
