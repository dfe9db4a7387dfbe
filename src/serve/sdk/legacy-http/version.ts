import { legacyVersions } from "../../wire/plain.ts";
import { refuse } from "../responses.ts";

export function refuseVersion({ headers }: Request): Response | undefined {
  const version = headers.get("mcp-protocol-version");
  if (version === null || legacyVersions.includes(version)) return undefined;
  const supported = `supported versions: ${legacyVersions.join(", ")}`;
  return refuse(400, `Bad Request: Unsupported protocol version: ${version} (${supported})`);
}
