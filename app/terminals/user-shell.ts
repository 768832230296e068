import { mkdir } from "node:fs/promises";
import { userInfo } from "node:os";
import { basename, join } from "node:path";
import type { Environment, Home } from "../home.ts";
import { quoted } from "../shell/quoted.ts";
import { writeAtomically } from "../store/write-atomically.ts";
import { attempt } from "../system-errors.ts";
import { withShims } from "./shims.ts";

export interface UserShell {
  program: string;
  args: string[];
  env: Environment;
}

/** What described the terminal, or the agent's command, that Parlor itself was started from. */
const NOT_OURS =
  /^(PARLOR_(TOKEN|SOCKET|AGENT|MODEL|THINKING|SHELL)|TERM_PROGRAM_VERSION|TERM_SESSION_ID|TERMCAP|TMUX(_PANE)?|STY|WINDOW(ID)?|COLUMNS|LINES|COLORFGBG|VTE_VERSION|(ITERM|KITTY|WEZTERM|VSCODE)_\w+)$/;

/** As the system's own terminal does. */
const IS_LOGIN = process.platform === "darwin";

/** The user's shell, set up so that Parlor's commands lead PATH after the user's start-up files have had their say. */
export async function prepareUserShell(home: Home, user: Environment): Promise<UserShell> {
  const inherited = Object.entries(withShims(user, home)).filter(
    ([name, value]) => value !== undefined && !NOT_OURS.test(name),
  );
  const env: Environment = {
    LANG: process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8",
    ...Object.fromEntries(inherited),
    COLORTERM: "truecolor",
    TERM_PROGRAM: "Parlor",
    PARLOR_HOME: home.root,
  };
  if (process.platform === "win32") return { program: "powershell.exe", args: ["-NoLogo"], env };

  // A container's user may have no account.
  const program = user.SHELL || attempt(() => userInfo().shell) || "/bin/sh";
  const login = IS_LOGIN ? ["-l"] : [];
  const shims = quoted(home.bin);
  const leadPath = `case $PATH in ${shims}:*) ;; *) export PATH=${shims}:$PATH ;; esac`;
  // These run outside the sandbox, so they are kept where no agent can write.
  const folder = join(home.private, "terminal");
  async function startUpFile(name: string, lines: string[]): Promise<string> {
    await mkdir(folder, { recursive: true });
    await writeAtomically(join(folder, name), `${lines.join("\n")}\n`);
    return join(folder, name);
  }

  switch (basename(program)) {
    case "bash": {
      const theirs = IS_LOGIN ? "~/.bash_profile ~/.bash_login ~/.profile" : "~/.bashrc";
      const file = await startUpFile("bashrc", [
        ...(IS_LOGIN ? [". /etc/profile"] : []),
        `for _parlor in ${theirs}; do if [ -r "$_parlor" ]; then . "$_parlor"; break; fi; done; unset _parlor`,
        leadPath,
      ]);
      return { program, args: ["--rcfile", file], env };
    }
    case "zsh":
      await startUpFile(".zshenv", [
        user.ZDOTDIR ? `ZDOTDIR=${quoted(user.ZDOTDIR)}` : "unset ZDOTDIR",
        `_parlor_path() { ${leadPath}; precmd_functions=(\${precmd_functions:#_parlor_path}) }`,
        "precmd_functions+=(_parlor_path)",
        `if [[ -r \${ZDOTDIR:-$HOME}/.zshenv ]]; then source "\${ZDOTDIR:-$HOME}/.zshenv"; fi`,
      ]);
      return { program, args: login, env: { ...env, ZDOTDIR: folder } };
    case "fish":
      return { program, args: [...login, "--init-command", "set -gx PATH $PARLOR_HOME/bin $PATH"], env };
    default:
      return { program, args: login, env };
  }
}
