export const TONES = {
  plain: "bg-hover text-muted",
  good: "bg-success-soft text-success",
  warn: "bg-warning-soft text-warning",
  error: "bg-danger-soft text-danger",
};

export type Tone = keyof typeof TONES;
