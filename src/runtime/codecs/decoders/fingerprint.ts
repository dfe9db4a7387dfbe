/** Text that is the same for two decoded values just when they are equal, in any key order. */
export function fingerprint(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value !== "object" || value === null) return String(value as number);
  if (value instanceof Uint8Array) return `<${value.toBase64()}>`;
  if (Array.isArray(value) || value instanceof Set) {
    return `[${Array.from(value, fingerprint).join()}]`;
  }
  if ("toJSON" in value && typeof value.toJSON === "function") {
    return `<${fingerprint(value.toJSON())}>`;
  }
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  return `{${entries.map(fingerprint).sort().join()}}`;
}
