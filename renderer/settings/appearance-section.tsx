import { useScreenAction } from "../actions/use-screen-action.ts";
import { useShowing } from "../screen/preferences.ts";
import { SectionHeading } from "../ui/section.tsx";
import { Tiles } from "../ui/tiles.tsx";
import { type Theme, useTheme } from "./theme.ts";
import { themeAction } from "./theme-action.ts";

const THEMES: { value: Theme; name: string }[] = [
  { value: "system", name: "System" },
  { value: "light", name: "Light" },
  { value: "dark", name: "Dark" },
];

const WAYS_TO_SHOW = [
  ["ring", "Ring what it points out"],
  ["pointer", "Show its pointer"],
] as const;

export function AppearanceSection() {
  const theme = useScreenAction(themeAction());
  const showing = useShowing();
  const choices = THEMES.map(({ value, name }) => ({
    value,
    content: (
      <>
        <span className="pointer-events-none relative h-16 w-full overflow-hidden rounded-sm border wide:h-24">
          <Miniature className={value === "dark" ? "scheme-dark" : "scheme-light"} />
          {value === "system" && (
            <Miniature className="scheme-dark [clip-path:polygon(62%_0,100%_0,100%_100%,42%_100%)]" />
          )}
        </span>
        {name}
      </>
    ),
  }));
  return (
    <div className="flex flex-col gap-4">
      <SectionHeading title="Appearance" about="How Parlor looks on this screen." />
      <div ref={theme.ref}>
        <Tiles label="Theme" value={useTheme()} choices={choices} onChoose={theme.run} />
      </div>
      <fieldset className="mt-2 flex flex-col gap-1 text-sm">
        <legend className="mb-1.5 font-medium">When a cone uses the window</legend>
        {WAYS_TO_SHOW.map(([way, label]) => (
          <label key={way} className="flex min-h-6 items-center gap-2">
            <input
              type="checkbox"
              className="size-4 accent-accent"
              checked={showing[way]}
              onChange={({ target }) => useShowing.setState({ [way]: target.checked })}
            />
            {label}
          </label>
        ))}
      </fieldset>
    </div>
  );
}

function Miniature({ className }: { className: string }) {
  return (
    <span className={`absolute inset-0 flex bg-canvas ${className}`}>
      <span className="w-1/4 border-r bg-rail" />
      <span className="flex flex-1 flex-col gap-1 p-2 *:rounded-full wide:gap-1.5">
        <span className="h-2 w-2/5 self-end bg-bubble" />
        <span className="h-1 w-4/5 bg-line-strong" />
        <span className="h-1 w-3/5 bg-line-strong" />
        <span className="mt-auto flex justify-end border bg-raised p-0.5">
          <span className="size-2 rounded-full bg-accent" />
        </span>
      </span>
    </span>
  );
}
