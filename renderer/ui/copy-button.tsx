import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { IconButton } from "./button.tsx";
import { attempt } from "./toasts.tsx";

export async function copyText(text: string): Promise<void> {
  if (!navigator.clipboard)
    throw new Error("Browsers allow copying only on localhost or https. Select the text instead.");
  await navigator.clipboard.writeText(text);
}

export function CopyButton({ label, text }: { label: string; text: string }) {
  const [copied, setCopied] = useState(false);
  async function copy() {
    await copyText(text);
    setCopied(true);
  }
  return (
    <IconButton
      size="small-icon"
      icon={copied ? Check : Copy}
      label={copied ? "Copied" : label}
      onClick={() => attempt(copy())}
      onMouseLeave={() => setCopied(false)}
      onBlur={() => setCopied(false)}
    />
  );
}
