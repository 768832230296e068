import { isAbsolute } from "node:path";
import { isCredential } from "../shell/environment.ts";
import { type ServerConfig, VARIABLE } from "./config.ts";

type Named = [name: string, value: string];

/** A UUID, or letters and digits in a longer run than any word has. `text-embedding-3-small` is neither. */
const RANDOM = /^(?=[\w+=-]{20,}$)(?:.*(?=[a-z]*\d)[a-z\d]{16}|[\da-f]{8}-[\da-f-]{27}$)/i;

/** A value may hold named ones of its own: a header's line, JSON, or an address with a query. */
function withInner([name, value]: Named): Named[] {
  const inner = [...value.matchAll(/^([\w-]+):(?!\/\/) *(.+)$|"([\w-]+)"\s*: *"([^"]*)"/g)];
  return [
    [name, value],
    ...inner.map(([, header, line, key, text]): Named => [header ?? key ?? "", line ?? text ?? ""]),
    ...(URL.parse(value)?.searchParams ?? []),
  ];
}

/** What is named like a credential, or looks like one. A folder, a model or a user's name must stay readable. */
export function secretsIn({ env, headers, args, url = "", oauth }: ServerConfig): string[] {
  const flags = args.map((arg, index): Named => {
    const [, name = args[index - 1]?.match(/^-.*/)?.[0] ?? "", value = arg] = /^(-[\w-]+|\w+)=(.*)/s.exec(arg) ?? [];
    return [name, value];
  });
  const named = [...Object.entries(env), ...Object.entries(headers), ...flags, ["", url] as Named].flatMap(withInner);
  const found = named.flatMap(([name, value]) => {
    const isSecret =
      RANDOM.test(value) || /authorization/i.test(name) || isCredential(name.replaceAll("-", "_"), value);
    if (!isSecret || isAbsolute(value) || /^(-(?!----BEGIN)|true$|false$)/.test(value) || value.match(VARIABLE))
      return [];
    return [value.replace(/^(bearer|basic|token) +/i, ""), URL.parse(value)?.password ?? ""];
  });
  return [...found, oauth?.clientSecret ?? ""].filter(Boolean);
}
