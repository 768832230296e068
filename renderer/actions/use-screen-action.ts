import { useCallback, useLayoutEffect, useRef } from "react";
import { call } from "../host/connection.ts";
import { declare, type ScreenAction, type ScreenValue } from "./declarations.ts";

/** Offers a value to `read_state` while the element that is given the returned `ref` is on screen. */
export function useScreenValue(declaration: ScreenValue) {
  const latest = useRef(declaration);
  useLayoutEffect(() => {
    latest.current = declaration;
  });
  return useCallback((element: Element | null) => (element ? declare(() => latest.current, element) : undefined), []);
}

/**
 * Offers an action to the palette and the agent while the control that is given `ref` is on screen and enabled.
 * The control itself calls `run`. Leave undeclared whatever only the user may do.
 */
export function useScreenAction<Input = void>(action: ScreenAction<Input>) {
  return { ref: useScreenValue(action), run: async (input: Input) => action.run(input, call) };
}
