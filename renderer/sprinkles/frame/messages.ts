/** What a frame's runtime tells the window. A page can forge any of it, so the window believes none of it. */
export interface FromFrame {
  type: "keep" | "send" | "ask" | "fault" | "height" | "pressed" | "blurred" | "escape";
  /** Names the reply to `send` and `ask`. */
  id?: number;
  text?: string;
}

export type ToFrame = { theme: string } | { id: number; answer?: string; error?: string };
