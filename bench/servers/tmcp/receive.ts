import { timeInProcess } from "../in-process.ts";
import { server } from "./server.ts";

await timeInProcess(async (name, input) => {
  const params = { name, arguments: input };
  const reply = await server.receive({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
  return (reply as { result: { structuredContent: unknown } }).result.structuredContent;
});
