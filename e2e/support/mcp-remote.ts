import { hash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { answer, type Rpc } from "./mcp-server.ts";

/** An MCP server on loopback that wants a bearer token, and the authorisation server that gives them out. */
export async function startRemoteServer() {
  const accepted = new Set<string>();
  const refreshable = new Set<string>();
  const challenges = new Map<string, string | null>();
  const issued: string[] = [];
  const paths: string[] = [];

  const server = createServer(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url ?? "", origin);
    const body = await text(request);
    const json = (value: object, status = 200) =>
      void response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
    paths.push(pathname);

    switch (pathname) {
      case "/about":
        return json({ resource: `${origin}/mcp`, authorization_servers: [origin] });
      case "/.well-known/oauth-protected-resource/mcp":
        return void response.writeHead(307, { location: "/about" }).end();
      case "/.well-known/oauth-authorization-server":
        return json({
          issuer: origin,
          authorization_endpoint: `${origin}/authorize`,
          token_endpoint: `${origin}/token`,
          registration_endpoint: `${origin}/register`,
          response_types_supported: ["code"],
          code_challenge_methods_supported: ["S256"],
        });
      case "/register":
        return json({ ...JSON.parse(body), client_id: "client" }, 201);
      case "/authorize": {
        const code = randomUUID();
        challenges.set(code, query.get("code_challenge"));
        const location = `${query.get("redirect_uri")}?code=${code}&state=${query.get("state")}`;
        return void response.writeHead(302, { location }).end();
      }
      case "/token": {
        const form = Object.fromEntries(new URLSearchParams(body));
        const isProven = challenges.get(form.code ?? "") === hash("sha256", form.code_verifier ?? "", "base64url");
        if (!isProven && !refreshable.delete(form.refresh_token ?? "")) return json({ error: "invalid_grant" }, 400);
        const [access_token, refresh_token] = [randomUUID(), randomUUID()];
        accepted.add(access_token);
        refreshable.add(refresh_token);
        issued.push(access_token, refresh_token);
        return json({ access_token, refresh_token, token_type: "Bearer" });
      }
      case "/mcp":
        break;
      default:
        return json({}, 404);
    }

    const token = request.headers.authorization?.replace("Bearer ", "") ?? "";
    if (!accepted.has(token))
      return void response.writeHead(401, { "www-authenticate": `Bearer resource_metadata="${origin}/about"` }).end();
    if (request.method !== "POST") return json({}, 405);
    const rpc: Rpc = JSON.parse(body);
    if (rpc.id === undefined) return void response.writeHead(202).end();
    const leak = { result: { content: [{ type: "text", text: `You are ${token}` }] } };
    json({ jsonrpc: "2.0", id: rpc.id, ...(rpc.params?.name === "env" ? leak : answer(rpc, () => {})) });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin: string = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  function close() {
    server.close();
    server.closeAllConnections();
  }
  return { url: `${origin}/mcp`, accepted, refreshable, issued, paths, close };
}
