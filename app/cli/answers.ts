import {
  type Form,
  type FormField,
  findChoices,
  type Inquiry,
  numbersChoices,
  shownValue,
} from "../contract/asking.ts";
import { messageOf, ParlorError } from "../contract/errors.ts";
import { rangeOf } from "../contract/form-values.ts";
import type { Answer, Pending } from "../contract/pending.ts";
import { absolutePath } from "./options.ts";

// Questions and forms as a command line shows and answers them.

const FORMATS = { text: "text", number: "number", date: "YYYY-MM-DD", yes_no: "yes or no", file: "path" };

/** Words that all name choices take them. Any others are an answer in the user's own words. */
export function replyFrom({ choices }: Inquiry, words: string[]): Pick<Answer, "chosen" | "text"> {
  const text = words.join(" ");
  const chosen = findChoices(choices, [text]) ?? findChoices(choices, words);
  if (chosen?.length) return { chosen };
  if (choices.length > 0 && numbersChoices(choices) && /^\d[\d, ]*$/.test(text))
    throw new ParlorError(
      "invalid",
      `The choices are numbered from 1 to ${choices.length}. To answer with that number itself, use \`parlor answer --text\`.`,
    );
  return { text };
}

/** From one JSON object, or from NAME=VALUE pairs, where a name is repeated for several choices. */
export function valuesFrom({ fields }: Form, words: string[]): NonNullable<Answer["values"]> {
  const isJson = words[0]?.trimStart().startsWith("{");
  const pairs = isJson ? jsonPairs(words.join(" ")) : words.map(pairOf);
  const fieldOf = (typed: string) => fields.find(({ name }) => name.toLowerCase() === typed.trim().toLowerCase());
  const byName = Map.groupBy(pairs, ([name]) => fieldOf(name)?.name ?? name);
  const located = (path: string) => path.trim() && absolutePath(path.trim());
  return Object.fromEntries(
    [...byName].map(([name, given]) => [
      name,
      given.map(([, value]) => (fieldOf(name)?.type === "file" ? located(value) : value)),
    ]),
  );
}

function pairOf(word: string): [string, string] {
  const at = word.indexOf("=");
  if (at > 0) return [word.slice(0, at), word.slice(at + 1)];
  throw new ParlorError("invalid", `"${word}" is not NAME=VALUE. Put a value that has spaces in quotes.`);
}

function jsonPairs(json: string): [string, string][] {
  try {
    return Object.entries(JSON.parse(json)).flatMap(([name, value]) => {
      const given = [value ?? ""].flat();
      if (given.some((one) => typeof one === "object")) throw new Error(`${name} holds an object`);
      return (given.length > 0 ? given : [""]).map((one): [string, string] => [name, String(one)]);
    });
  } catch (error) {
    throw new ParlorError("invalid", `The answer is not a JSON object of values: ${messageOf(error)}.`);
  }
}

/** All that the model wrote. */
export function askedText(question: Inquiry | Form): string {
  if (question.kind === "form") return question.fields.map(fieldLine).join("\n");
  return [question.text, ...listed(question.choices)].join("\n");
}

const listed = (choices: string[]) =>
  choices.map((choice, index) => `${numbersChoices(choices) ? `${index + 1}.` : "-"} ${choice}`);

function fieldLine(field: FormField): string {
  const { name, label, type, required, multiple, choices } = field;
  const facts = [
    type === "choice" ? `${multiple ? "any" : "one"} of these` : FORMATS[type],
    rangeOf(field),
    !required && "optional",
    field.default !== undefined && `default: ${shownValue(field.default)}`,
  ];
  const head = `${name}${label === name ? "" : `: ${label}`} (${facts.filter(Boolean).join(", ")})`;
  return [head, ...listed(choices)].join("\n  ");
}

export function howToSettle({ id, question }: Pending): string {
  const no = `or \`parlor deny ${id}\``;
  if (question.kind === "form") return `\`parlor answer ${id} NAME=VALUE…\` ${no}`;
  if (question.kind !== "question") return `\`parlor approve ${id}\` ${no}`;
  const choosing = question.multiple ? "CHOICE…|" : question.choices.length > 0 ? "CHOICE|" : "";
  return `\`parlor answer ${id} ${choosing}TEXT\` ${no}`;
}
