import { RefreshCw } from "lucide-react";
import { useState } from "react";
import type { Skill } from "../../app/contract/skills.ts";
import { inert, revealedLine } from "../../app/contract/visible.ts";
import { withTilde } from "../folders/paths.ts";
import { call } from "../host/connection.ts";
import { useHost } from "../host/host-store.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { ProblemLine } from "../ui/form.tsx";
import { SectionHeading } from "../ui/section.tsx";
import { Tag } from "../ui/tag.tsx";
import { useLoaded } from "../ui/use-loaded.ts";

const SOURCES: Record<Skill["source"], string> = { "built-in": "Built in", user: "Yours", project: "This project" };

export function SkillsSection() {
  const userHome = useHost((host) => host.userHome);
  const trusted = useHost((host) => host.trust.filter((one) => one.trusted).length);
  const [looks, setLooks] = useState(0);
  const { value, error } = useLoaded(() => call("skills.list", {}), `${looks} ${trusted}`);
  const shown = (text: string) => revealedLine(withTilde(text, userHome));

  return (
    <div className="flex flex-col gap-4">
      <SectionHeading title="Skills" about="Instructions that agents read when a task calls for them.">
        <Button onClick={() => setLooks(looks + 1)}>
          <RefreshCw /> Look again
        </Button>
      </SectionHeading>
      <ProblemLine text={error} />
      {!!value?.problems.length && (
        <ul aria-label="Broken skills" className="flex flex-col gap-1.5">
          {value.problems.map((problem) => (
            <li key={problem}>
              <Callout tone="error">{shown(problem)}</Callout>
            </li>
          ))}
        </ul>
      )}
      {value && (
        <>
          <ul aria-label="Skills" className="divide-y rounded-lg border">
            {value.skills.map(({ name, description, path, source, manual }) => (
              <li key={name} className="flex flex-col gap-0.5 px-3.5 py-3">
                <p className="flex items-center gap-2 font-medium text-sm">
                  <span className="truncate">/{name}</span>
                  <Tag>
                    {SOURCES[source]}
                    {manual && " · only when you ask"}
                  </Tag>
                </p>
                <p className="wrap-anywhere line-clamp-3 text-muted text-sm">{inert(description)}</p>
                {source !== "built-in" && <p className="wrap-anywhere font-mono text-faint text-xs">{shown(path)}</p>}
              </li>
            ))}
          </ul>
          <p className="wrap-anywhere text-faint text-xs">
            To add one, put a folder with a SKILL.md in any of these: {value.folders.map(shown).join(", ")}.
          </p>
        </>
      )}
    </div>
  );
}
