import { accessAt, type Fence, storesIn } from "../policy/fence.ts";

/** These seldom have another cause, so they count even if a later part of the command went well. */
const NO_NETWORK =
  /network is unreachable|could not resolve|failure in name resolution|name or service not known|\b(EAI_AGAIN|ENETUNREACH|ENOTFOUND)\b/i;
const NO_WRITING = /read-only file system|resource busy|invalid cross-device link|\b(EROFS|EBUSY|EXDEV)\b/i;
const NO_ANSWER = /connection refused|(failed|unable) to connect|could(n't| not) connect|cannot connect|ECONNREFUSED/i;
const NO_ACCESS = /permission denied|operation not permitted|no such process|cannot open display|\b(EACCES|EPERM)\b/i;

const HIDDEN_NAME = /(^|[\s'"=:])(~|\$HOME|\/tmp|\/run|\/proc|\/var\/run)\//;

/** As git names a lock that it could not take. */
const REPOSITORY = /'(\/[^'\n]*?\/\.git)\//;

const UNSANDBOXED = "If it is needed, run it again with unsandboxed: true, which asks the user.";

/** Says how to ask, if it looks as if the fence got in a command's way. `output` is the end of what it wrote. */
export function fenceHints(fence: Fence, command: string, output: string, failed: boolean): string[] {
  const { authority } = fence;
  const hints: string[] = [];
  const unanswered = failed && NO_ANSWER.test(output);
  const socket = unanswered && /\.sock|unix:/.test(output);
  if (!authority.network && ((unanswered && !socket) || NO_NETWORK.test(output))) {
    hints.push("The fence has no network, and its own localhost. To ask the user for the network, pass network: true.");
  }
  // What is hidden merely seems absent, so it is known by its name.
  const absent = /no such file|directory nonexistent|ENOENT/i.test(output);
  const hidden = absent && (HIDDEN_NAME.test(command) || storesIn(fence).some((path) => output.includes(path)));
  const withheld = /\b[A-Z_]+_(TOKEN|KEY|SECRET|PASSWORD)\b/.test(command + output);

  if (NO_WRITING.test(output)) {
    hints.push(howToWrite(fence, output));
  } else if (failed && (NO_ACCESS.test(output) || hidden || withheld || socket)) {
    hints.push(
      `The fence hides credentials, sockets, the real /tmp and other processes, which may be the cause. ${UNSANDBOXED}`,
    );
  }
  return hints;
}

function howToWrite({ authority, rules }: Fence, output: string): string {
  if (authority.mode === "plan") {
    return "In plan mode the fence makes everything but $TMPDIR read-only. Finish looking, then present your plan.";
  }
  const repository = REPOSITORY.exec(output)?.[1];
  if (repository && accessAt(rules, repository) === "read") {
    return `The repository is outside the fence. Run it again with writable: ${JSON.stringify(repository)}, which asks the user.`;
  }
  return `The fence lets commands change only the working folder and $TMPDIR, and not git's config or hooks. To ask the user for another folder, name it as writable; for anything else, pass unsandboxed: true.`;
}
