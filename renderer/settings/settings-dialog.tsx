import { Tabs } from "@base-ui/react/tabs";
import { Blocks, BookMarked, GraduationCap, History, Palette, Plug, ShieldCheck, Wallet } from "lucide-react";
import { McpSection } from "../mcp/mcp-section.tsx";
import { MemorySection } from "../memory/memory-section.tsx";
import { PermissionsSection } from "../permissions/permissions-section.tsx";
import { JournalSection } from "../rewind/journal-section.tsx";
import { useView } from "../shell/view-store.ts";
import { SkillsSection } from "../skills/skills-section.tsx";
import { useTabs } from "../ui/use-tabs.ts";
import { BudgetsSection } from "../usage/budgets-section.tsx";
import { PageWithZone } from "../zones/page-with-zone.tsx";
import { AppearanceSection } from "./appearance-section.tsx";
import { ProvidersSection } from "./providers-section.tsx";

const sectionsFor = (provider?: string) => [
  { name: "Providers", icon: Plug, content: <ProvidersSection first={provider} /> },
  { name: "Permissions", icon: ShieldCheck, content: <PermissionsSection /> },
  { name: "Budgets", icon: Wallet, content: <BudgetsSection /> },
  { name: "Skills", icon: GraduationCap, content: <SkillsSection /> },
  { name: "MCP", icon: Blocks, content: <McpSection /> },
  { name: "Memory", icon: BookMarked, content: <MemorySection /> },
  { name: "Rewind", icon: History, content: <JournalSection /> },
  { name: "Appearance", icon: Palette, content: <AppearanceSection /> },
];

export const SECTION_NAMES = sectionsFor().map(({ name }) => name);

const GUIDANCE = "Only the theme can be changed by you. For any other setting, open its tab and highlight the control.";

/** `provider` opens straight at that provider's form. */
export function SettingsDialog({ provider, section = "Providers" }: { provider?: string; section?: string }) {
  const wide = useView((view) => view.wide);
  const sections = sectionsFor(provider);
  const tabs = useTabs(SECTION_NAMES, section);
  return (
    <PageWithZone page="settings" guidance={GUIDANCE}>
      <Tabs.Root
        {...tabs}
        orientation={wide ? "vertical" : "horizontal"}
        className="flex min-h-0 flex-1 wide:flex-row flex-col"
      >
        <Tabs.List
          aria-label="Sections"
          activateOnFocus
          className="flex wide:w-48 shrink-0 wide:flex-col flex-wrap gap-0.5 wide:border-r border-b wide:border-b-0 bg-sunken p-2.5"
        >
          {sections.map(({ name, icon: Icon }) => (
            <Tabs.Tab
              key={name}
              value={name}
              className="flex h-8 items-center gap-2 rounded-md px-2.5 font-medium text-muted text-sm hover:bg-hover aria-selected:bg-selected aria-selected:text-ink"
            >
              <Icon className="wide:block hidden" /> {name}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {sections.map(({ name, content }) => (
          <Tabs.Panel
            key={name}
            value={name}
            keepMounted
            className="min-w-0 flex-1 overflow-y-auto p-5 wide:px-7 -outline-offset-2"
          >
            {content}
          </Tabs.Panel>
        ))}
      </Tabs.Root>
    </PageWithZone>
  );
}
