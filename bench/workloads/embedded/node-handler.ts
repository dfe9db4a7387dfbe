import { createServer } from "node:http";
import { address, loadServer } from "./load.ts";

const server = await loadServer();
createServer((request, response) => server.nodeHandler(request, response)).listen(address);
