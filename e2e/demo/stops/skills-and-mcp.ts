import { forWatching } from "../pace.ts";
import type { Stop } from "../stop.ts";

export const skillsAndMcp: Stop = {
  title: "Read a skill, and use an MCP server",
  steps: [
    ({ system }) => ({
      text: "My prompt has one line for each skill. I read the rest only when I need it.",
      calls: [{ name: "read", input: { path: /- delegating \((.+?)\):/.exec(system)?.[1] } }],
    }),
    {
      text: "MCP servers are as lazy. This one, the protocol's reference server, starts now. It runs outside the fence, so you will be asked.",
      calls: [
        { name: "load_tools", input: { group: "everything" } },
        { name: "mcp__everything__trigger-long-running-operation", input: { duration: forWatching(2), steps: 8 } },
      ],
    },
    {
      text: "If you allowed it, its progress showed on the call's row. Settings → **MCP** has the server's tools and log, and takes a pasted Claude Desktop config. Settings → **Skills** lists the skills.",
    },
  ],
};
