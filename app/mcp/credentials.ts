import { join } from "node:path";
import type {
  OAuthClientProvider,
  StoredOAuthClientInformation,
  StoredOAuthTokens,
} from "@modelcontextprotocol/client";
import type { KeyCipher } from "../abilities.ts";
import type { Home } from "../home.ts";
import { openKeys } from "../providers/keys.ts";
import { takingTurns } from "../taking-turns.ts";
import type { ServerConfig } from "./config.ts";

/** All that one sign-in leaves. */
interface Grant {
  redirectUrl: string;
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
}

/** The library would print to the console, where nothing is masked. What matters reaches us as an error. */
export const SILENT = { debug() {}, warn() {} };

export type Credentials = Awaited<ReturnType<typeof openCredentials>>;

/** OAuth tokens, kept like providers' keys. Each is sent only to the address that it was given for. */
export async function openCredentials(home: Home, cipher: KeyCipher | undefined) {
  const keys = await openKeys(join(home.private, "mcp-keys.json"), cipher);
  const changes = takingTurns();
  let secrets: string[] | undefined;

  function inTurn(change: () => Promise<void>): Promise<void> {
    return changes.inTurn(async () => {
      await change();
      secrets = undefined;
    });
  }

  function saved(server: string, { url }: ServerConfig): Grant | undefined {
    const found = keys.get(server);
    return found?.key && found.baseUrl === url ? JSON.parse(found.key) : undefined;
  }

  /** It can refresh tokens, but sends nobody to a browser. */
  function provider(server: string, { url = "", oauth }: ServerConfig, grant: Grant): OAuthClientProvider {
    let verifier = "";
    let discovery: Awaited<ReturnType<NonNullable<OAuthClientProvider["discoveryState"]>>>;
    return {
      sdkLogger: SILENT,
      redirectUrl: grant.redirectUrl,
      clientMetadata: {
        client_name: "Parlor",
        redirect_uris: [grant.redirectUrl],
        grant_types: ["authorization_code", "refresh_token"],
        response_types: ["code"],
        token_endpoint_auth_method: "none",
      },
      clientInformation: () =>
        grant.client ?? (oauth && { client_id: oauth.clientId, client_secret: oauth.clientSecret }),
      saveClientInformation(client) {
        grant.client = client;
      },
      tokens: () => grant.tokens,
      saveTokens(tokens) {
        grant.tokens = tokens;
        return inTurn(() => keys.set(server, url, JSON.stringify(grant)));
      },
      invalidateCredentials(what) {
        if (!grant.tokens || (what !== "all" && what !== "tokens")) return;
        grant.tokens = undefined;
        return inTurn(() => keys.remove(server));
      },
      redirectToAuthorization() {},
      codeVerifier: () => verifier,
      saveCodeVerifier(next) {
        verifier = next;
      },
      discoveryState: () => discovery,
      saveDiscoveryState(next) {
        discovery = next;
      },
    };
  }

  return {
    provider,
    isSignedIn: (server: string, config: ServerConfig) => saved(server, config) !== undefined,
    forget: (server: string) => inTurn(() => keys.remove(server)),

    /** Nothing before the user has signed in, so that merely connecting registers Parlor nowhere. */
    providerFor(server: string, config: ServerConfig): OAuthClientProvider | undefined {
      const grant = saved(server, config);
      return grant && provider(server, config, grant);
    },

    secrets(): string[] {
      secrets ??= keys.all().flatMap((text) => {
        const { tokens, client }: Grant = JSON.parse(text);
        return [tokens?.access_token, tokens?.refresh_token, tokens?.id_token, client?.client_secret].flatMap(
          (one) => one ?? [],
        );
      });
      return secrets;
    },
  };
}
