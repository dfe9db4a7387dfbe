import { isAbsolute, relative, sep } from "node:path";

/** The form in which TypeScript gives every path. */
export function withSlashes(path: string): string {
  return path.replaceAll(sep, "/");
}

export function relativePath(from: string, to: string): string {
  return withSlashes(relative(from, to));
}

export function isInside(folder: string, path: string): boolean {
  const way = relativePath(folder, path);
  return !way.startsWith("../") && way !== ".." && !isAbsolute(way);
}
