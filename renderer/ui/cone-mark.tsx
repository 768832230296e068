interface ConeMarkProps {
  /** A CSS colour for the scoop. */
  flavour?: string;
  /** Adds the details that a small mark has no room for. */
  large?: boolean;
  className?: string;
}

export function ConeMark({ flavour = "var(--color-strawberry)", large, className = "size-5" }: ConeMarkProps) {
  return (
    <svg
      viewBox="0 0 32 32"
      aria-hidden="true"
      className={`shrink-0 stroke-outline ${className}`}
      fill="none"
      strokeWidth={large ? 0.85 : 1.5}
      strokeLinecap="round"
      strokeLinejoin="round"
    >
      <g transform="rotate(9 16 16)">
        <path className="fill-waffle" d="M9.6 16.2c1.5 4.6 3.4 9.2 5.5 13.3.4.8 1.4.8 1.8 0 2.2-4.2 4-8.6 5.5-13.4z" />
        <path
          opacity={0.5}
          strokeWidth={large ? 0.6 : 1.1}
          d={
            large
              ? "M11.3 20.2l6.9 6M13.8 18.3l5.8 5M17.6 18l3.2 2.6M20.6 19.8l-6.7 6.5M18 18.5l-5.4 5M14.6 18l-3 2.9"
              : "M12.5 20l6 4.8M19.5 20l-5.7 5"
          }
        />
        <path
          fill={flavour}
          d="M8.3 12.4C7.6 6.5 11.1 2.3 16.1 2.3c5.1.1 8.4 4.3 7.6 10.1 1.7.9 1.8 3.3.2 4.3-1.1.7-2.4.5-3.3-.2-.3.7-.1 1.5-.3 2.2-.4 1.6-2.7 1.6-3.1 0-.1-.6 0-1.2-.4-1.7-1.4 1.1-3.6 1-4.9-.4-1 .9-2.7 1-3.8.1-1.5-1.1-1.4-3.5.2-4.4z"
        />
        <path stroke="#fffdfa" opacity={0.85} d="M11.2 9.3c.3-1.7 1.3-3.1 2.9-3.8" />
      </g>
    </svg>
  );
}
