// Loaded ahead of a command, to report its peak resident memory in bytes on descriptor 3.
import { writeSync } from "node:fs";
import { isMainThread } from "node:worker_threads";

if (isMainThread)
  process.on("exit", () => writeSync(3, `${process.resourceUsage().maxRSS * 1024}`));
