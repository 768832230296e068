import { statSync } from "node:fs";
import { checkReply, type Form, type FormValues, isAsking } from "../contract/asking.ts";
import { ParlorError } from "../contract/errors.ts";
import { readForm } from "../contract/form-values.ts";
import { getAgent } from "../engine/agents.ts";
import type { Core, Feature } from "../engine/core.ts";
import { isUnattended } from "../engine/core.ts";
import { type Home, resolveTyped } from "../home.ts";
import { askingTools } from "./tools.ts";

/** `ask_user` and `ask_form`, and the check of what is answered to them. */
export function asking(core: Core, home: Home): Feature {
  const tools = askingTools(core);

  function checkForm({ fields }: Form, typed: FormValues, folder: string): FormValues {
    const names = fields.map(({ name }) => name);
    const unknown = Object.keys(typed).find((name) => !names.includes(name));
    if (unknown !== undefined)
      throw new ParlorError("invalid", `The form has no field "${unknown}". Its fields are: ${names.join(", ")}.`);
    const { values, problems } = readForm(fields, typed, (path) => existingFile(resolveTyped(path, folder, home)));
    if (problems.size === 0) return values;
    const sentences = fields.flatMap(({ name, label }) =>
      problems.has(name) ? `${label}: ${problems.get(name)}` : [],
    );
    throw new ParlorError("invalid", sentences.join("\n"));
  }

  return {
    tools: (agent) => (isUnattended(core, agent) ? [] : tools),

    takeAnswer({ id, agent, question }, { chosen, values, text, ...answer }, settle) {
      if (!answer.allowed || !isAsking(question)) return undefined;
      if (question.kind === "question") return settle({ ...answer, ...checkReply(question, { chosen, text }) });
      if (!values)
        throw new ParlorError("invalid", `${id} is a form. Fill it in: \`parlor answer ${id} NAME=VALUE…\`.`);
      return settle({ ...answer, values: checkForm(question, values, getAgent(core, agent).folder) });
    },
  };
}

function existingFile(path: string): string {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found?.isFile()) throw new Error(found ? `${path} is not a file.` : `There is no file ${path}.`);
  return path;
}
