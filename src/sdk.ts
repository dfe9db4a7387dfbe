// What needs the official SDK. Importing this loads it, which "mcpgen" itself does not.
export {
  inputRequired,
  ProtocolError,
  type InputRequiredResult,
} from "@modelcontextprotocol/server";
export { mount } from "./serve/sdk/mount/mount.ts";
