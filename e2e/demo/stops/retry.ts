import { forWatching } from "../pace.ts";
import type { Stop } from "../stop.ts";

let overloaded = false;

export const retry: Stop = {
  title: "Ride out an overloaded provider",
  steps: [
    () => {
      overloaded = !overloaded;
      if (overloaded)
        return {
          error: {
            status: 503,
            message: "Scripted: the provider is overloaded.",
            headers: { "retry-after": `${forWatching(3)}` },
          },
        };
      return {
        text: "The script refused that request once. Parlor counted down the wait that the provider asked for, then sent it again. An error that only you can mend, such as a rejected key, ends in a card with the remedy.",
      };
    },
  ],
};
