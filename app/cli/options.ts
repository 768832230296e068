import { InvalidArgumentError, Option } from "commander";
import { locateHome, resolveTyped } from "../home.ts";

export interface Target {
  to?: string;
}

export interface Listing {
  json?: true;
}

export const toOption = () => new Option("--to <cone>", "a cone's name or id (default: the active cone)");
export const jsonOption = () => new Option("--json", "print JSON");

export const folderOption = (description: string) => new Option("--folder <dir>", description).argParser(absolutePath);

/** Parses a whole number from 1 to `most`. `remedy` is said of anything else. */
export function countUpTo(most: number, remedy: string): (typed: string) => number {
  return (typed) => {
    if (/^[1-9]\d*$/.test(typed.trim()) && Number(typed) <= most) return Number(typed);
    throw new InvalidArgumentError(remedy);
  };
}

/** A path as it was typed, made absolute here because the host runs in another folder. */
export function absolutePath(typed: string): string {
  return resolveTyped(typed, process.cwd(), locateHome(process.env));
}
