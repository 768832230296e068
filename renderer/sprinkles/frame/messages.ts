/** What a frame's runtime tells the window. A page can bring about any of it at will, except `pressed`. */
export interface FromFrame {
  type: "keep" | "send" | "ask" | "fault" | "height" | "pressed" | "blurred" | "escape";
  /** Names the reply to `send` and `ask`. */
  id?: number;
  text?: string;
}

export type ToFrame = { theme: string } | { id: number; answer?: string; error?: string };
