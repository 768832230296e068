import type { CallBlock, ImageRef, ResultBody } from "../../app/contract/entries.ts";
import { inert } from "../../app/contract/visible.ts";
import { useStoredImage } from "../attachments/use-stored-image.ts";
import { CodeLines } from "../code/code-lines.tsx";
import { Diff } from "../code/diff.tsx";
import { ScrollBox } from "../code/scroll-box.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { LongText } from "../ui/long-text.tsx";
import { fieldOf } from "./describe-call.ts";

interface CallDetailProps {
  call: CallBlock;
  result?: ResultBody;
  /** What a running call has written so far. */
  output?: string;
}

export function CallDetail({ call, result, output }: CallDetailProps) {
  return (
    <div className="well mt-1 mb-2 divide-y wide:ml-5.5">
      {result?.detail?.type === "change" ? (
        <>
          {result.detail.patch ? (
            <Diff path={result.detail.path} patch={inert(result.detail.patch)} />
          ) : (
            <Remark text={result.text} />
          )}
          {result.detail.cut && <Remark text="The change is too long to show whole." />}
        </>
      ) : (
        <>
          <Input call={call} succeeded={result?.status === "ok"} />
          {result?.images?.map((image) => (
            <StoredImage key={image.blob} image={image} name={fieldOf(call.input, "path") ?? call.name} />
          ))}
          <Output text={(result?.text ?? output ?? "").trimEnd()} live={!result} />
        </>
      )}
    </div>
  );
}

function Remark({ text }: { text: string }) {
  return <p className="px-3 py-2 text-faint text-xs">{text}</p>;
}

/** A command in full; for other tools, the input only where the line and the result leave a question. */
function Input({ call, succeeded }: { call: CallBlock; succeeded: boolean }) {
  const command = call.name === "bash" ? fieldOf(call.input, "command") : undefined;
  const isPlain = command === undefined && call.name !== "run_program" && succeeded;
  if (call.input == null || (isPlain && Object.keys(call.input).length <= 1)) return null;
  const text = command ?? JSON.stringify(call.input, null, 2);
  return (
    <div className="flex items-start pr-1">
      <ScrollBox
        label={command ? "Command" : "Input"}
        className="flex max-h-48 flex-1 gap-2 px-3 py-2 font-mono text-xs/5"
      >
        {command && <span className="select-none text-faint">$</span>}
        <pre className="wrap-anywhere whitespace-pre-wrap">
          <CodeLines text={text} language={command ? "bash" : "json"} />
        </pre>
      </ScrollBox>
      <span className="flex pt-1.5">
        <CopyButton label={command ? "Copy command" : "Copy input"} text={text} />
      </span>
    </div>
  );
}

function Output({ text, live }: { text: string; live: boolean }) {
  if (!text) return <Remark text={live ? "No output yet." : "No output."} />;
  return (
    // Reversed, a box keeps its end in view as it fills.
    <ScrollBox
      label="Output"
      className={`max-h-80 px-3 py-2 font-mono text-muted text-xs/5 ${live ? "flex flex-col-reverse" : ""}`}
    >
      <LongText text={inert(text)} />
    </ScrollBox>
  );
}

function StoredImage({ image, name }: { image: ImageRef; name: string }) {
  const { value, error } = useStoredImage(image);
  if (!value) return <Remark text={error ?? "Loading the image…"} />;
  return (
    <div className="p-3">
      <img src={value} alt={name} className="max-h-80 rounded-md" />
    </div>
  );
}
