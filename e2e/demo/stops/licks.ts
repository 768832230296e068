import type { Stop } from "../stop.ts";

const WATCH = { path: "orders", message: "Add each new order to the day's total.", debounce: 100 };

export const licks: Stop = {
  title: "Be woken by a file",
  steps: [
    ({ system }) => ({
      text: "Events called **licks** wake me when you are away: schedules, file changes and webhooks. Each is set up by a file, so I can do that myself. I will watch `orders/`.",
      calls: [
        {
          name: "write",
          input: {
            path: `${/^- licks \((.*)[\\/]built-in-skills/m.exec(system)?.[1]}/licks/watches/orders.json`,
            content: JSON.stringify(WATCH, null, 2),
          },
        },
      ],
    }),
    {
      text: "Now an order comes in.",
      calls: [{ name: "bash", input: { command: "mkdir -p orders && echo '2 pistachio' > orders/1.txt && sleep 2" } }],
    },
    {
      text: "The card above is the lick. It steered me because I was busy; had I been idle, it would have started a run.\n\nThe lightning button below the rail opens **Licks**, with this watch, forms for schedules and webhooks, and a log of every event. **Fire now** there moves this tour on, as a message does.",
    },
  ],
};
