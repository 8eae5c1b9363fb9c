// The official TypeScript client pairs with the server at the first argument, by the code in the second. It then saves
// the words of each line on stdin at once, and prints what happened.
import { createInterface } from "node:readline";
import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";

const [address, code] = process.argv.slice(2);
const redirectUrl = "https://claude.ai/api/mcp/auth_callback";
const kept = { pages: 0 };

const authProvider = {
  redirectUrl,
  clientMetadata: { client_name: "A TypeScript client", redirect_uris: [redirectUrl], grant_types: ["authorization_code", "refresh_token"] },
  clientInformation: () => kept.client,
  saveClientInformation: (client) => { kept.client = client; },
  tokens: () => kept.tokens,
  saveTokens: (tokens) => { kept.tokens = tokens; },
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => { kept.verifier = verifier; },
  discoveryState: () => kept.discovery,
  saveDiscoveryState: (discovery) => { kept.discovery = discovery; },
  async redirectToAuthorization(url) {
    kept.pages += 1;
    const page = await fetch(url);
    // The way back is read, and never followed.
    const answer = await fetch(page.url, { method: "POST", body: new URLSearchParams({ code }), redirect: "manual" });
    kept.sentBack = new URL(answer.headers.get("location")).searchParams;
  },
};

const newTransport = () => new StreamableHTTPClientTransport(new URL(address), { authProvider });
const newClient = () => new Client({ name: "test", version: "1" });

const first = newTransport();
try {
  await newClient().connect(first);
} catch (error) {
  if (!(error instanceof UnauthorizedError)) throw error;
  await first.finishAuth(kept.sentBack);
}
const client = newClient();
await client.connect(newTransport());
console.log(JSON.stringify({ tools: (await client.listTools()).tools.length, pages: kept.pages }));

for await (const line of createInterface({ input: process.stdin })) {
  const save = (expression) => client.callTool({ name: "upsert_item", arguments: { item_type: "vocabulary", expression } });
  const results = await Promise.all(line.split(" ").map(save));
  console.log(JSON.stringify({ actions: results.map((result) => result.structuredContent.action), pages: kept.pages }));
}
await client.close();
