import { host, port, withFeatures } from "../launch.ts";
import { server } from "./server.ts";

if (withFeatures) await import("./features.ts");

if (port) {
  const { HttpTransport } = await import("@tmcp/transport-http");
  const transport = new HttpTransport(server, { path: "/mcp" });
  const fetch = async (request: Request) =>
    (await transport.respond(request)) ?? new Response(null, { status: 404 });

  // tmcp's docs give both adapters. srvx is the faster, so ratios are taken against it.
  if (process.env.BENCH_ADAPTER === "node-fetch-server") {
    const { createRequestListener } = await import("@remix-run/node-fetch-server");
    const { createServer } = await import("node:http");
    createServer(createRequestListener(fetch)).listen(port, host);
  } else {
    const { serve } = await import("srvx");
    serve({ port, hostname: host, fetch });
  }
} else {
  const { StdioTransport } = await import("@tmcp/transport-stdio");
  new StdioTransport(server).listen();
}
