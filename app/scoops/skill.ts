export const DELEGATING_SKILL = `---
name: delegating
description: When and how to hand work to scoops. Read it before you start one.
---

# Delegating

A scoop starts knowing nothing of your conversation. It costs a brief to write and a report to check.

| The work | Do this |
|-|-|
| A few steps, or it rests on what was said here | Do it yourself |
| Parts that can run side by side | A scoop for each part |
| Much reading for a short answer | A \`scout\`, so that your window stays clear |
| Finished work that someone will rely on | A \`reviewer\` that did not write it |
| One answer, or one for each item of a list | \`agent --prompt "…"\` in bash. It prints the answer and ends |
| A lick that recurs | One lasting scoop as its target |

## The brief

Give the goal and why it matters, the paths and facts that you already have, what is out of bounds, and what the report must hold. Do not give the answer that you expect: you would only hear it back. Scoops that write at the same time each need files of their own.

## Access

Give the least that serves. A scoop never gets more than you have.

| Argument of scoop_scoop | Without it |
|-|-|
| \`visiblePaths\` | It reads your folder and shared/ |
| \`writablePaths\` | It writes its own folder and shared/. A \`worker\` writes your folder too |
| \`allowedCommands\` | It runs any command |
| \`network\` | It has none. Giving it asks the user |
| \`mcp\`, such as \`["notes"]\` or \`["notes/search"]\` | It has only the MCP tools that its role names |
| \`model\` | Its role's, or yours. Run \`models\` in bash before you choose one |
| \`budget\`: usd, tokens, turns, ms | Only the budgets that bind you |

A scoop that needs more sends you a sudo-request lick. Confirm it only if the job calls for it.

## Waiting

1. Start all the scoops in one reply.
2. Call scoop_wait once, with all their names.
3. End your turn. One lick brings the results. Never poll or sleep.

A long report is cut, and the lick gives the path of the whole. Check what matters before you pass it on: a report is a claim.

## Afterwards

feed_scoop gives a follow-up to a scoop that already knows the ground. Drop a misguided one and start another with a better brief, rather than argue. Drop each that has no more to do, as only so many can be live.

\`agent --help\` in bash tells of the rest: JSON answers that fit a schema, sessions that can be continued, and limits on cost.
`;
