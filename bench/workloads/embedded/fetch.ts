import { serve } from "srvx";
import { address, loadServer } from "./load.ts";

const server = await loadServer();
serve({ port: address.port, hostname: address.host, fetch: (request) => server.fetch(request) });
