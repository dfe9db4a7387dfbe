// Loaded ahead of a server, so that the bench can ask the process itself what it has used.

export interface Usage {
  /** User and system time of all threads, in microseconds. */
  readonly cpu: number;
  readonly heapBytes: number;
}

process.on("message", (collect) => {
  if (collect) globalThis.gc?.();
  const { user, system } = process.cpuUsage();
  process.send?.({ cpu: user + system, heapBytes: process.memoryUsage().heapUsed } satisfies Usage);
});
process.channel?.unref();
