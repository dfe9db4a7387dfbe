import { findPackageJSON } from "node:module";
import { dirname, join } from "node:path";

/** The folder of a package, as code in that folder would find it. */
export function installedPackage(from: string, name: string): string | undefined {
  try {
    const file = findPackageJSON(name, join(from, "package.json"));
    return file && dirname(file);
  } catch {
    return undefined;
  }
}
