import type { Authority } from "./authority.ts";

const ASKING = `- To go further, ask: bash with network: true, with writable: a folder, or with unsandboxed: true as a last resort. A file tool outside the fence asks by itself. The user sees a card and may say no: never work around a refusal.`;

/** The prompt section that tells a model its fence, so that it need not find it by failing. */
export function describeFence({ mode, writable, temp, network, sees }: Authority, sandboxWorks: boolean): string {
  if (mode === "full") return "# Fence\n\nThere is none: you act with all the user's rights, so take care.";
  const alias = sandboxWorks && process.platform === "linux" ? ", which is also /tmp inside the fence" : "";
  const lines = [
    mode === "plan"
      ? "- Mode: plan. Look, but change nothing: file changes are refused, and commands see a read-only disk."
      : `- Mode: ${mode}. You may change ${writable.join(", ") || "only your scratch space"}${mode === "ask" ? ", but each change and command waits for the user's yes" : ""}.`,
    `- Scratch space is $TMPDIR (${temp})${alias}.`,
    `- You can read ${sees ? `only ${sees.join(", ")} and the system's tools` : "most other files, but no credentials"}. Git's config and hooks, .pi, .agents and shell start-up files are read-only.`,
    sandboxWorks
      ? `- Commands ${network ? "may use the network" : "have no network, only a localhost that they share"}.`
      : "- There is no sandbox on this machine, so every command waits for the user's yes. Prefer the file tools.",
    ASKING,
  ];
  return `# Fence\n\n${lines.join("\n")}`;
}
