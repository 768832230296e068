import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Plugin, Rolldown } from "vite";
import { ROOT } from "./folders.ts";

export const NOTICES_FILE = "NOTICES.txt";

const PACKAGE_FOLDER = /^[^\0]*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;
const NOTICE_NAME = /^(licen[cs]e|copying|notice|third.?party)/i;

/**
 * Writes beside each bundle the licences of the packages that went into it.
 * Vite's own list would leave out workers, fonts and style sheets.
 */
export function notices(): { forWorkers: Plugin; forBundles: Plugin } {
  const inWorkers: string[] = [];
  return {
    forWorkers: {
      name: "notices-of-workers",
      generateBundle: (_, bundle) => void inWorkers.push(...sourcesOf(bundle)),
    },
    forBundles: {
      name: "notices",
      writeBundle({ dir = "" }, bundle) {
        const sources = [...sourcesOf(bundle), ...inWorkers.splice(0)];
        const folders = sources.flatMap((path) => PACKAGE_FOLDER.exec(path)?.[0] ?? []);
        const packages = new Set(folders.map((folder) => resolve(this.environment.config.root, folder)));
        const texts = [...new Set([...packages].map(noticeOf))].sort();
        if (texts.length > 0) writeFileSync(join(dir, NOTICES_FILE), texts.join(`\n\n${"-".repeat(80)}\n\n`));
      },
    },
  };
}

function sourcesOf(bundle: Rolldown.OutputBundle): string[] {
  return Object.values(bundle).flatMap((file) => {
    if (file.type === "chunk") return file.moduleIds;
    // Tailwind writes its own rules into a style sheet without ever being a module of it.
    return file.fileName.endsWith(".css") ? join(ROOT, "node_modules/tailwindcss") : file.originalFileNames;
  });
}

function noticeOf(folder: string): string {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && NOTICE_NAME.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), "utf8").trim());
  const title = [`${name} ${version}`, license && `(${license})`, author && `by ${author.name ?? author}`];
  return [title.filter(Boolean).join(" "), ...texts].join("\n\n");
}
