import {
  ArrowUpCircle,
  CalendarClock,
  Candy,
  FolderSync,
  IceCreamBowl,
  type LucideIcon,
  RotateCw,
  ShieldQuestion,
  SquareTerminal,
  UserCheck,
  Webhook,
  Zap,
} from "lucide-react";

const ICONS: Record<string, LucideIcon> = {
  cron: CalendarClock,
  fswatch: FolderSync,
  webhook: Webhook,
  sprinkle: Candy,
  bash: SquareTerminal,
  config: ShieldQuestion,
  decision: UserCheck,
  upgrade: ArrowUpCircle,
  "session-reload": RotateCw,
  "scoop-notify": IceCreamBowl,
  "scoop-wait": IceCreamBowl,
  "sudo-request": ShieldQuestion,
};

export const iconOf = (channel: string): LucideIcon => ICONS[channel] ?? Zap;
