import { Option } from "commander";
import { locateHome, resolveTyped } from "../home.ts";

export interface Target {
  to?: string;
}

export interface Listing {
  json?: true;
}

export const toOption = () => new Option("--to <cone>", "a cone's name or id (default: the active cone)");
export const jsonOption = () => new Option("--json", "print JSON");

/** Made absolute here, because the host runs in another folder. */
export const folderOption = (description: string) =>
  new Option("--folder <dir>", description).argParser((typed) =>
    resolveTyped(typed, process.cwd(), locateHome(process.env)),
  );
