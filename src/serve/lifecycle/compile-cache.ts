/** By then the start is over, and a server that is killed later has still saved its cache. */
const saveAfterMs = 1000;

/**
 * Spares later starts from compiling the user's code, and from loading Node's type stripper.
 * The cache goes beside the installed package. Node checks each entry against its source, and goes
 * on without a cache that it cannot write.
 */
export function cacheCompiledCode(): void {
  const [modules] = /^.*?[\\/]node_modules(?=[\\/])/.exec(import.meta.dirname) ?? [];
  if (modules === undefined) return;
  const { enableCompileCache, flushCompileCache } = process.getBuiltinModule("node:module");
  enableCompileCache(`${modules}/.cache/mcpgen/compiled`);
  setTimeout(flushCompileCache, saveAfterMs).unref();
}
