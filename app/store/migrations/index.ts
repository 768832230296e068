import engine from "./001-engine.ts";
import tools from "./002-tools.ts";
import compaction from "./003-compaction.ts";
import policy from "./004-policy.ts";
import licks from "./005-licks.ts";
import trust from "./006-trust.ts";
import memory from "./007-memory.ts";
import budgets from "./008-budgets.ts";
import rewind from "./009-rewind.ts";
import scoops from "./010-scoops.ts";
import oneShots from "./011-one-shots.ts";
import mcp from "./012-mcp.ts";
import blobUses from "./013-blob-uses.ts";
import slots from "./014-slots.ts";
import pastConversations from "./015-past-conversations.ts";
import drafted from "./016-drafted.ts";
import sprinkles from "./017-sprinkles.ts";
import programs from "./018-programs.ts";
import refinements from "./019-refinements.ts";

/** The database's format version is the number of these that have run. A released one never changes. */
export const MIGRATIONS: readonly string[] = [
  engine,
  tools,
  compaction,
  policy,
  licks,
  trust,
  memory,
  budgets,
  rewind,
  scoops,
  oneShots,
  mcp,
  blobUses,
  slots,
  pastConversations,
  drafted,
  sprinkles,
  programs,
  refinements,
];
