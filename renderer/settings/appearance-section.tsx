import { Tiles } from "../ui/tiles.tsx";
import { setTheme, type Theme, useTheme } from "./theme.ts";

const THEMES: { value: Theme; name: string }[] = [
  { value: "system", name: "System" },
  { value: "light", name: "Light" },
  { value: "dark", name: "Dark" },
];

export function AppearanceSection() {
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
  return <Tiles label="Theme" value={useTheme()} choices={choices} onChoose={setTheme} />;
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
