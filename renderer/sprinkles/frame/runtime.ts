// Runs inside each frame, before the page. The page can undo all of it, but cannot get hold of `post`.
import "./style.css";
import { MAX_STATE_CHARS } from "../../../app/contract/sprinkles.ts";
import type { FromFrame, ToFrame } from "./messages.ts";

// Replies have a channel of their own, because an event would show a page the port that it came through.
const outward = new MessageChannel();
const inward = new MessageChannel();
const post = outward.port1.postMessage.bind(outward.port1);
parent.postMessage(null, "*", [outward.port2, inward.port2]);

/** With that option the browser itself tells the window whether the user has just acted in this frame. */
function tell(message: FromFrame): void {
  post(message, { includeUserActivation: true } as StructuredSerializeOptions);
}

const root = document.documentElement;
const awaited = new Map<number, PromiseWithResolvers<string | undefined>>();
/** The window has shown these already. */
const refusals = new WeakSet<Error>();
let lastId = 0;

[root.dataset.kind, root.dataset.theme] = window.name.split(" ");

inward.port1.onmessage = ({ data }: MessageEvent<ToFrame>) => {
  if ("theme" in data) return void Object.assign(root.dataset, data);
  const reply = awaited.get(data.id);
  awaited.delete(data.id);
  if (data.error === undefined) return reply?.resolve(data.answer);
  const refusal = new Error(data.error);
  refusals.add(refusal);
  reply?.reject(refusal);
};

function request(type: "send" | "ask", value: unknown): Promise<string | undefined> {
  const reply = Promise.withResolvers<string | undefined>();
  awaited.set(++lastId, reply);
  tell({ type, id: lastId, text: typeof value === "string" ? value : JSON.stringify(value ?? null) });
  return reply.promise;
}

const sprinkle = {
  state: JSON.parse(decodeURIComponent(document.currentScript?.dataset.state ?? "null")),
  setState(state: unknown): void {
    const text = JSON.stringify(state ?? null);
    if (text.length > MAX_STATE_CHARS) throw new Error(`State may have at most ${MAX_STATE_CHARS} characters.`);
    sprinkle.state = state;
    tell({ type: "keep", text });
  },
  send: (data: unknown) => request("send", data),
  ask: (question: unknown) => request("ask", question),
};
Object.assign(window, { sprinkle });

const folder = new URL(".", location.href).href;
const fault = (text: string) => tell({ type: "fault", text: text.replaceAll(folder, "") });

addEventListener(
  "error",
  (event: Event) => {
    if (event instanceof ErrorEvent)
      return fault(`${event.message} (${event.filename.replace(folder, "") || "index.html"}:${event.lineno})`);
    const element = event.target instanceof Element ? event.target : root;
    fault(`${element.getAttribute("src") ?? element.getAttribute("href") ?? "A file"} could not be loaded.`);
  },
  true,
);
addEventListener("unhandledrejection", (event) =>
  refusals.has(event.reason) ? event.preventDefault() : fault(String(event.reason)),
);
addEventListener("securitypolicyviolation", ({ blockedURI, effectiveDirective }) =>
  fault(`${blockedURI || effectiveDirective} was blocked: a page has only its own files.`),
);

// A stray link or form would otherwise cost the page its frame.
addEventListener("submit", (event) => {
  if (!(event.target instanceof HTMLFormElement && event.target.method === "dialog")) event.preventDefault();
});
addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a[href]") : null;
  if (link && !link.getAttribute("href")?.startsWith("#")) event.preventDefault();
});

// So would focusing a field as it loads.
for (const focusable of [HTMLElement.prototype, SVGElement.prototype]) {
  const { focus } = focusable;
  focusable.focus = function (options) {
    if (document.hasFocus()) focus.call(this, options);
  };
}

// Not `click`, which a key or a script can also cause.
for (const type of ["pointerdown", "pointerup"])
  addEventListener(type, ({ isTrusted }) => isTrusted && tell({ type: "pressed" }), true);
addEventListener("blur", () => tell({ type: "blurred" }));
addEventListener("keydown", (event) => event.key === "Escape" && !event.defaultPrevented && tell({ type: "escape" }));
new ResizeObserver(() => tell({ type: "height", text: String(root.offsetHeight) })).observe(root);
