import { File, FileCheck, Folder, IceCreamBowl, type LucideIcon, MessageSquare, TextQuote, Zap } from "lucide-react";
import { namedBy, type Pointable, readToken } from "../../app/contract/references.ts";

export const ICONS: Record<Pointable, LucideIcon> = {
  file: File,
  folder: Folder,
  scoop: IceCreamBowl,
  report: FileCheck,
  lick: Zap,
  message: MessageSquare,
};

export function iconOf(token: string): LucideIcon {
  const { target, isSelection } = readToken(token);
  if (isSelection) return TextQuote;
  return ICONS[namedBy(target)?.what ?? (target.endsWith("/") ? "folder" : "file")];
}
