import { type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import type { Agent, Delivery } from "../../app/contract/agents.ts";
import { messageOf } from "../../app/contract/errors.ts";
import { parseCommand } from "../../app/contract/slash.ts";
import { sendWhenReady } from "../attachments/uploading.ts";
import { unsent } from "../composer/draft.ts";
import { addToDraft, draftOf, focusComposer, typeDraft } from "../composer/drafts.ts";
import { belongsToIme } from "../ui/keys.tsx";
import { type BuiltIn, builtInNamed } from "./built-ins.ts";
import { loadInstalled, wasInstalled } from "./installed.ts";
import { LocalOutput, type Output } from "./local-output.tsx";

type Action = (agent: Agent, args: string) => ReactNode | Promise<ReactNode>;

/** Stands between Enter and sending. What looks like a command and is none stays in the draft until Enter comes again. */
export function useSlash(agent: Agent) {
  const [output, setOutput] = useState<Output | null>(null);
  const queried = useRef<string | null>(null);
  /** While a command loads, what is sent waits for it, so that a message after `/new` opens the new conversation. */
  const loading = useRef<Promise<unknown> | null>(null);
  const typed = () => unsent(draftOf(agent));

  function close() {
    setOutput(null);
    focusComposer();
  }

  function query(name: string, doubt: string) {
    queried.current = typed();
    setOutput({ name, content: `${doubt} Press Enter again to send this as a message.` });
  }

  async function run({ action }: BuiltIn, name: string, args: string) {
    const [text, { text: all }] = [typed(), draftOf(agent)];
    typeDraft(agent, all.slice(0, -text.length));
    try {
      const actions = import("./actions.tsx").finally(() => {
        loading.current = null;
      });
      loading.current = Promise.allSettled([actions]);
      const act: Action = (await actions)[action];
      const content = await act(agent, args);
      if (content) setOutput({ name, content });
    } catch (error) {
      setOutput({ name, content: <span className="text-danger">{messageOf(error)}</span> });
      if (args) addToDraft(agent, text);
    }
  }

  async function sendIfInstalled(name: string, delivery: Delivery) {
    const text = typed();
    const doubt = await loadInstalled(agent).then(
      () => (wasInstalled(agent, name) ? null : `There is no command /${name}; /help lists them.`),
      messageOf,
    );
    if (typed() !== text) return;
    if (doubt) query(name, doubt);
    else sendWhenReady(agent, delivery);
  }

  function send(delivery: Delivery): void {
    if (loading.current) return void loading.current.then(() => send(delivery));
    const command = typed() === queried.current ? undefined : parseCommand(typed().replace(/^\n+/, ""));
    queried.current = null;
    setOutput(null);
    const builtIn = command && builtInNamed(command.name);
    if (!command || wasInstalled(agent, command.name)) sendWhenReady(agent, delivery);
    else if (!builtIn) void sendIfInstalled(command.name, delivery);
    else if (command.args && !builtIn.hint) query(command.name, `/${command.name} takes nothing after it.`);
    else void run(builtIn, command.name, command.args);
  }

  /** Whether the key closed the output. */
  function takesKey(event: KeyboardEvent): boolean {
    const closes = output !== null && event.key === "Escape" && !belongsToIme(event.nativeEvent);
    if (closes) close();
    return closes;
  }

  const inputProps = { "data-takes-escape": output ? true : undefined };
  return { send, takesKey, inputProps, output: <LocalOutput output={output} onClose={close} /> };
}
