import { type BigIntStats, lstatSync, readdirSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Environment, Home } from "../home.ts";
import { attempt } from "../system-errors.ts";
import { forThisTurn } from "./path-shortcuts.ts";
import { realOrSame } from "./paths.ts";
import { type Look, whileUnchanged } from "./while-unchanged.ts";

/** Keys and tokens sit near the top of their stores. Below lie browsers' caches, which are not worth a wait. */
const MAX_FILES_COMPARED = 2000;

const words = (text: string) => text.trim().split(/\s+/);
const under = (folder: string, names: string[]) => names.map((name) => `${folder}/${name}`);

const IN_HOME = [
  ...words(`
    .ssh .gnupg .aws .azure .kube .docker .oci .password-store .pki .netrc .git-credentials .Xauthority .ICEauthority
    .npmrc .yarnrc.yml .pypirc .pgpass .my.cnf .s3cfg .boto .vault-token .terraformrc .terraform.d/credentials.tfrc.json
    .cargo/credentials .cargo/credentials.toml .gem/credentials .cache/huggingface/token .subversion/auth
    .claude.json .claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json .pi/agent/auth.json
    .parlor/private .parlor/settings.json .mozilla .thunderbird .librewolf .var/app snap/firefox snap/chromium
    .bash_history .zsh_history .zhistory .histfile .history .sh_history .bash_sessions .zsh_sessions .viminfo
    .python_history .node_repl_history .psql_history .mysql_history .sqlite_history .rediscli_history`),
  ...under("Library", words("Keychains Cookies Safari Mail Messages Containers/com.apple.Safari")),
  ...under(
    "Library/Application Support",
    words("Google/Chrome Chromium BraveSoftware Firefox Arc Vivaldi 1Password Bitwarden Slack Signal Parlor"),
  ),
  "Library/Application Support/Microsoft Edge",
  ...under("AppData/Local", words("Google/Chrome Microsoft/Edge Microsoft/Credentials BraveSoftware")),
  ...under("AppData/Roaming", [...words("Mozilla Microsoft/Credentials gnupg gcloud Parlor"), "GitHub CLI"]),
];
const IN_CONFIG = words(`
  gh hub glab-cli git/credentials github-copilot gcloud doctl rclone op sops containers/auth.json composer/auth.json
  google-chrome chromium BraveSoftware microsoft-edge vivaldi opera mozilla 1Password Bitwarden Slack Signal Parlor`);
const IN_DATA = words("keyrings kwalletd fish/fish_history atuin opencode/auth.json");
const IN_SYSTEM = words("/etc/shadow /etc/shadow- /etc/gshadow /etc/gshadow- /etc/ssl/private /Library/Keychains");
/** Variables that move a store elsewhere. */
const NAMED_BY = words(`
  GNUPGHOME KUBECONFIG DOCKER_CONFIG GH_CONFIG_DIR CLOUDSDK_CONFIG NETRC NPM_CONFIG_USERCONFIG PASSWORD_STORE_DIR
  AWS_SHARED_CREDENTIALS_FILE GOOGLE_APPLICATION_CREDENTIALS HISTFILE XAUTHORITY`);

/** Gives every place where no fenced agent reads or writes, whether or not anything is there, with links resolved. */
export function credentialStores(home: Home, env: Environment): () => string[] {
  const keep = whileUnchanged<string[]>();
  const recall = forThisTurn<string[]>();
  // Removing the link to a store does not open the store.
  const known = new Set<string>();
  const find = (look: Look) => {
    for (const path of usualStores(home, env)) known.add(look.real(path));
    return [...known];
  };
  return () => recall("", (key) => keep(key, find));
}

function usualStores(home: Home, env: Environment): string[] {
  const within = (folders: (string | undefined)[], names: string[]) =>
    folders.flatMap((folder) => (folder && isAbsolute(folder) ? names.map((name) => join(folder, name)) : []));
  const user = realOrSame(home.user);
  return [
    home.private,
    home.settings,
    ...within([user], IN_HOME),
    ...within([join(user, ".config"), env.XDG_CONFIG_HOME], IN_CONFIG),
    ...within([join(user, ".local/share"), env.XDG_DATA_HOME], IN_DATA),
    ...IN_SYSTEM,
    ...NAMED_BY.flatMap((name) => env[name] ?? []).filter((path) => isAbsolute(path)),
  ];
}

/** Tells whether a file is a secret under another name. The stores are looked through once, and only if need be. */
export function hardLinksTo(stores: () => string[]): (file: BigIntStats) => boolean {
  const identity = ({ dev, ino }: BigIntStats) => `${dev}:${ino}`;
  let linked: Set<string> | undefined;

  function lookThrough(): Set<string> {
    const found = new Set<string>();
    const paths = [...stores()];
    for (const path of paths) {
      const stats = attempt(() => lstatSync(path, { bigint: true, throwIfNoEntry: false }));
      if (stats?.isFile() && stats.nlink > 1n) found.add(identity(stats));
      if (!stats?.isDirectory() || paths.length >= MAX_FILES_COMPARED) continue;
      const names = attempt(() => readdirSync(path)) ?? [];
      paths.push(...names.slice(0, MAX_FILES_COMPARED - paths.length).map((name) => join(path, name)));
    }
    return found;
  }

  return (file) => {
    if (file.nlink < 2n || !file.isFile()) return false;
    linked ??= lookThrough();
    return linked.has(identity(file));
  };
}
