import { registerHooks, setSourceMapsSupport, syncBuiltinESMExports } from "node:module";
import { pathToFileURL } from "node:url";
import type { WorkerOptions } from "node:worker_threads";
import { entryFile } from "../package.ts";
import { createHooks, type Hooks } from "./hooks.ts";
import type { Project } from "./tsconfigs.ts";

const threads = process.getBuiltinModule("node:worker_threads");
const projectKey = "mcpgen.loader";

let hooks: Hooks | undefined;

/** From now on this thread, and those that it starts, run the project's TypeScript as it is. */
export function installLoader({ root, project }: Project): void {
  const isFirst = hooks === undefined;
  // New hooks read the tsconfig again.
  hooks = createHooks({ root, ...(project && { project }) });
  threads.setEnvironmentData(projectKey, { root, project });
  if (!isFirst) return;

  setSourceMapsSupport(true);
  registerHooks({
    resolve: (...args) => (hooks as Hooks).resolve(...args),
    load: (...args) => (hooks as Hooks).load(...args),
  });
  preloadInWorkers(`--import=${pathToFileURL(entryFile("build/loader/preload")).href}`);
}

/** In a worker thread, installs the loader of the thread that started it. */
export function inheritLoader(): void {
  installLoader(threads.getEnvironmentData(projectKey) as Project);
}

/** Node passes hooks on to no thread, and a running process cannot add to its own flags. */
function preloadInWorkers(flag: string): void {
  class Worker extends threads.Worker {
    constructor(file: string | URL, options: WorkerOptions = {}) {
      super(file, { ...options, execArgv: [...(options.execArgv ?? process.execArgv), flag] });
    }
  }
  Object.assign(threads, { Worker });
  syncBuiltinESMExports();
}
