import { timeInProcess } from "../../servers/in-process.ts";
import { loadServer } from "./load.ts";

await using server = await loadServer();
await timeInProcess(async (name, input) => (await server.execute(name, input)).data);
