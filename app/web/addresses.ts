import { lookup } from "node:dns/promises";
import { networkInterfaces } from "node:os";
import ipaddr from "ipaddr.js";

/** Everything but `public` can reach services that trust whoever is near them. */
export type Reach = "public" | "this computer" | "a private network" | "a special-purpose address";

export interface Address {
  address: string;
  family: number;
  reach: Reach;
}

export type ResolveHost = (hostname: string) => Promise<Address[]>;

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");
const NAT64 = ipaddr.parseCIDR("64:ff9b::/96");

/** Takes an IP address. Only what is known to be ordinary counts as public. */
function reachOf(address: string): Reach {
  const ip = ipaddr.process(address);
  // On a network without IPv4, every IPv4 host has such an address, and the last four bytes are the host.
  if (ip.kind() === "ipv6" && ip.match(NAT64)) return reachOf(ip.toByteArray().slice(-4).join("."));
  const range = ip.range();
  if (range === "loopback" || range === "unspecified") return "this computer";
  if (range === "private" || range === "uniqueLocal" || range === "carrierGradeNat") return "a private network";
  return range === "unicast" && (ip.kind() === "ipv4" || ip.match(GLOBAL_IPV6))
    ? "public"
    : "a special-purpose address";
}

/** What a URL's host shows by itself, with no look-up. `URL` has already turned 0x7f.1 and the like into dotted form. */
export function apparentReach(url: URL): Reach {
  const host = hostOf(url);
  if (ipaddr.isValid(host)) return reachOf(host);
  return /(^|\.)localhost\.?$/.test(host) ? "this computer" : "public";
}

export function hostOf({ hostname }: URL): string {
  return hostname.replace(/^\[|]$/g, "");
}

export const resolveHost: ResolveHost = async (hostname) => {
  const own = Object.values(networkInterfaces()).flatMap((list = []) => list.map(({ address }) => address));
  const found = await lookup(hostname, { all: true });
  return found.map((one) => ({ ...one, reach: own.includes(one.address) ? "this computer" : reachOf(one.address) }));
};
