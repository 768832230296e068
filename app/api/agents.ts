import { releaseDrafted } from "../attachments/drafted.ts";
import { checkFolder } from "../cones/check-folder.ts";
import { findAgent, findOpenAgent } from "../cones/cones.ts";
import type { CheckedInput } from "../contract/calls.ts";
import { distinct, isAttachment, outline, type Sealed, unsealed } from "../contract/enclosures.ts";
import { ParlorError } from "../contract/errors.ts";
import { parseCommand } from "../contract/slash.ts";
import { isZone } from "../contract/zones.ts";
import { getAgent, updateAgent } from "../engine/agents.ts";
import { submit, submittedBefore, withdraw } from "../engine/inbox.ts";
import { collectReturned, returnToComposer } from "../engine/returned.ts";
import { reopenRun } from "../engine/runs.ts";
import { answerWait, describeWait } from "../engine/waits.ts";
import { changedModes } from "../policy/modes.ts";
import type { InputRow } from "../store/inputs.ts";
import { seal } from "./enclosures.ts";
import { expansionOf } from "./expansion.ts";
import type { HandlersOf, Services } from "./handlers.ts";

export function agentHandlers(services: Services): HandlersOf<"agent" | "input" | "pending"> {
  const { core, engine, home, providers } = services;
  const { transaction } = core.store;
  const receipt = ({ id, agent }: InputRow) => ({ input: id, agent });

  function sendMessage(
    { to, text, enclosures: given = [], ...how }: CheckedInput<"agent.send">,
    piped: Sealed[],
    signal: AbortSignal,
  ) {
    const command = parseCommand(text);
    const agent = findOpenAgent(core, to);
    const send = (enclosures?: Sealed[], expansion?: string) =>
      transaction(() => {
        const { id } = findOpenAgent(core, agent.id);
        releaseDrafted(core, enclosures?.filter(isAttachment) ?? []);
        return receipt(submit(core, id, { body: { kind: "user", text, expansion, enclosures }, ...how }));
      });
    // A zone sees its page alone, so `@` and `/` are only text to it.
    if (isZone(agent.id)) return send();
    if (given.length + piped.length === 0 && !text.includes("@") && !command) return send();
    const enclosures = distinct(given);
    const first = submittedBefore(core, how.requestId, { text, enclosures: [...enclosures, ...piped] });
    if (first) return receipt(first);
    const expansion = command && expansionOf(services, agent, command, signal);
    return Promise.all([seal(services, agent, { text, enclosures }), expansion]).then(([sealed, expanded]) =>
      send(piped.length > 0 ? [...(sealed ?? []), ...piped] : sealed, expanded),
    );
  }

  return {
    async "agent.configure"({ to, thinking, mode, ...typed }) {
      const { id, cone } = findAgent(core, to);
      if (cone && (mode || typed.folder)) {
        throw new ParlorError("refused", "A scoop keeps its folder, and has its cone's mode. Change that instead.");
      }
      const model = typed.model?.trim();
      if (model !== undefined) providers.checkModelId(model);
      const folder = typed.folder === undefined ? undefined : await checkFolder(home, typed.folder);
      const modes = changedModes(getAgent(core, id), { mode, folder }, home);
      return transaction(() => updateAgent(core, id, { model, thinking, folder, ...modes }));
    },

    "agent.send"(message, { signal }) {
      const sent = services.pipes.take(signal)?.then((piped) => {
        const { text, enclosed } = piped(findOpenAgent(core, message.to), message.text);
        return sendMessage({ ...message, text }, enclosed, signal);
      });
      return sent ?? sendMessage(message, [], signal);
    },

    async "agent.stop"({ to }) {
      const withdrawn = await engine.stop(findAgent(core, to).id);
      return { withdrawn: withdrawn.map(({ body }) => outline(body)) };
    },

    "agent.retry": ({ to }) =>
      transaction(() => {
        const run = reopenRun(core, findOpenAgent(core, to).id);
        return receipt(core.inputs.placedIn(run.id)[0] as InputRow);
      }),

    "input.wait": ({ input }, caller) => engine.outcome(input, caller.signal),

    "input.withdraw": ({ input, toEdit }) =>
      transaction(() => {
        const withdrawn = withdraw(core, input);
        if (toEdit) returnToComposer(core, withdrawn.agent, [withdrawn]);
        return unsealed(withdrawn.body);
      }),

    "input.collect": ({ to, inputs }) => transaction(() => collectReturned(core, findAgent(core, to).id, inputs)),

    "pending.list": () => core.waits.open().map(describeWait),
    "pending.settle": async ({ id, ...answer }) =>
      describeWait(await answerWait(core, id.trim().toLowerCase(), { ...answer, by: "user" })),
  };
}
