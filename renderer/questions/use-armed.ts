import { useEffect, useState } from "react";

/** A click this soon after a card appears was meant for whatever was there before. */
const ARMED_AFTER_MS = 500;

export function useArmed(): boolean {
  const [armed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), ARMED_AFTER_MS);
    return () => clearTimeout(timer);
  }, []);
  return armed;
}
