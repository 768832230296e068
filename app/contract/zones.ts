/** The pages that have "Ask about this page", with their titles. */
export const ZONE_PAGES = { licks: "Licks", usage: "Usage", settings: "Settings" } as const;
export type ZonePage = keyof typeof ZONE_PAGES;

/** A zone is the agent of a page's side conversation. It has its cone's model and mode, and nothing else of it. */
export interface ZoneFacts {
  page: ZonePage;
  cone: string;
}

/** A zone's id is `zone:<page>-<suffix>`. */
export const isZone = (agent: string) => agent.startsWith("zone:");
export const pageOfZone = (zone: string) => zone.slice("zone:".length, zone.indexOf("-")) as ZonePage;
