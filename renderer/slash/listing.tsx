export interface Line {
  term: string;
  text: string;
}

/** Terms beside their descriptions, under a heading. */
export function Listing({ title, lines }: { title: string; lines: Line[] }) {
  return (
    <>
      <h3 className="not-first:mt-3 mb-1 font-medium text-faint text-xs">{title}</h3>
      <dl className="grid grid-cols-[minmax(0,2fr)_minmax(0,3fr)] gap-x-3 gap-y-0.5 wide:grid-cols-[14rem_minmax(0,1fr)]">
        {lines.map(({ term, text }, index) => (
          <div key={index} className="contents">
            <dt>{term}</dt>
            <dd className="line-clamp-2 text-muted">{text}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}
