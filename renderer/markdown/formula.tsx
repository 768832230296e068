import { memo, useEffect, useState } from "react";
import { create } from "zustand";
import type { Formula } from "./maths.ts";

/** A longer formula may not fit on a line, so it gets a box that scrolls, at the cost of a tab stop. */
const ALWAYS_FITS_CHARS = 30;

const useTypesetter = create<Partial<typeof import("./typeset.ts")>>(() => ({}));

/** Shows as it was written until KaTeX has loaded, and for good if it is not valid. */
export const FormulaView = memo(function FormulaView({ written, tex, displayed }: Formula) {
  const { typeset } = useTypesetter();
  const [broken, setBroken] = useState<string>();
  useEffect(() => {
    // While the host is away it cannot be fetched.
    if (!typeset)
      import("./typeset.ts").then(
        (loaded) => useTypesetter.setState({ ...loaded }),
        () => {},
      );
  }, [typeset]);

  if (!typeset || broken === tex) return <code>{written}</code>;
  const draw = (element: HTMLElement | null) => {
    if (element && !typeset(tex, element, displayed)) setBroken(tex);
  };
  if (!displayed && tex.length <= ALWAYS_FITS_CHARS) return <span ref={draw} />;
  return (
    // biome-ignore lint/a11y/useSemanticElements: it stands inside a paragraph
    <span
      ref={draw}
      role="group"
      aria-label="Formula"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard
      tabIndex={0}
      className={`overflow-x-auto overflow-y-hidden ${displayed ? "block" : "inline-flex max-w-full *:pr-0.5"}`}
    />
  );
});
