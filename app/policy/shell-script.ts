import { forEachChild, parse, type SyntaxNode } from "unbash";
import { type Argument, checkSubscript, checkVariable, quote, toArgument, uncheckable } from "./shell-words.ts";

/** A plain `sh` reads these as something else: `((rm x))` is two subshells to it. */
const BASH_ONLY = new Set(["TestCommand", "ArithmeticCommand", "ArithmeticFor", "AnsiCQuoted", "Coproc", "Select"]);

/** The functions that are certain to exist at some point of a script. */
interface Scope {
  functions: Set<string>;
  outer?: Scope;
}

const defines = (scope: Scope | undefined, name: string): boolean =>
  scope !== undefined && (scope.functions.has(name) || defines(scope.outer, name));

/** Every simple command that a script could run, however nested, but for calls of its own functions. */
export function commandsIn(script: string, isPosix: boolean): { commands: Argument[][]; functions: Set<string> } {
  const commands: Argument[][] = [];
  const functions = new Set<string>();

  function visit(node: SyntaxNode, scope: Scope): void {
    checkNode(node, isPosix);
    if (node.type === "Command" && node.name) {
      const name = toArgument(node.name);
      if (!defines(scope, name.value ?? "")) commands.push([name, ...node.args.map(toArgument)]);
    }
    // A definition behind `&&`, in a pipeline or in a branch may never happen, and its name would then run a program.
    if (node.type === "Statement" && node.command.type === "Function" && !node.background) {
      const { text } = node.command.name;
      if (/^\w+$/.test(text)) for (const names of [scope.functions, functions]) names.add(text);
    }
    const isList = node.type === "Script" || node.type === "CompoundList";
    const inner = isList ? { functions: new Set<string>(), outer: scope } : scope;
    forEachChild(node, (child) => visit(child, inner));
  }

  visit(parse(script), { functions: new Set() });
  return { commands, functions };
}

/** Refuses what would run something without being a command. */
function checkNode(node: SyntaxNode, isPosix: boolean): void {
  const changes = (name: string) => checkVariable({ text: name, value: name });
  if (isPosix && (BASH_ONLY.has(node.type) || (node.type === "Redirect" && node.operator.startsWith("&"))))
    throw uncheckable("sh is given syntax that only Bash has", "Use bash -c.");

  switch (node.type) {
    case "Script":
      if (node.errors?.[0]) throw uncheckable(`it does not parse (${node.errors[0].message})`, "Correct its syntax.");
      return;
    case "CommandExpansion":
    case "ArithmeticCommandExpansion":
    case "ProcessSubstitution":
      if (!node.script) throw uncheckable("it is nested too deeply");
      return;
    case "ParameterExpansion":
      if (node.operation?.type === "Unknown" || (node.operation?.type === "Transform" && node.text.endsWith("P}")))
        throw uncheckable(`${quote(node.text)} may run the text of a variable`);
      if (node.operation?.operator.endsWith("=")) changes(node.parameter);
      return;
    case "Assignment":
      changes(node.name);
      for (const word of node.value.type === "Word" ? [node.value] : node.value.elements) checkQuoted(word);
      return;
    case "For":
    case "Select":
      changes(node.name.value);
      node.wordlist?.forEach(checkQuoted);
      return;
    case "Coproc":
      if (node.name) changes(node.name.value);
      return;
    case "FileDescriptorVariable":
      changes(node.name);
      return;
    case "ArithmeticWord":
      if (!node.parts) changes(node.value);
      else if (node.parts.some(({ type }) => type === "SingleQuoted")) checkSubscript(node.value);
      return;
    case "TestUnary":
    case "TestBinary":
      forEachChild(node, checkQuoted);
  }
}

/** A real substitution is visited in its turn; this is for one that is only text so far. */
function checkQuoted(node: SyntaxNode): void {
  if (node.type === "Word") checkSubscript(toArgument(node).value ?? "");
}
