import { keepDrafted } from "../attachments/drafted.ts";
import { takeIn } from "../attachments/intake.ts";
import { storedText } from "../attachments/stored-text.ts";
import { openUploads, type Uploads } from "../attachments/uploads.ts";
import { findAgent } from "../cones/cones.ts";
import { MAX_SHOWN_TEXT_BYTES } from "../contract/attachment-limits.ts";
import { ParlorError } from "../contract/errors.ts";
import type { Caller, HandlersOf, Services } from "./handlers.ts";

export function attachmentHandlers({ core, providers, pipes }: Services): HandlersOf<"attachments"> {
  const byCaller = new WeakMap<Caller, Uploads>();

  function uploadsOf(caller: Caller): Uploads {
    const uploads = byCaller.get(caller) ?? openUploads(core.blobs, caller.signal);
    byCaller.set(caller, uploads);
    return uploads;
  }

  return {
    "attachments.write": ({ base64, ...place }, caller) =>
      uploadsOf(caller).write(place, Buffer.from(base64, "base64")),

    async "attachments.finish"(place, caller) {
      const attachment = await takeIn(core.blobs, await uploadsOf(caller).finish(place), caller.signal);
      await core.store.commit(() => keepDrafted(core, attachment));
      return attachment;
    },

    "attachments.cancel": ({ upload }, caller) => uploadsOf(caller).cancel(upload),

    "attachments.pipe": ({ base64 }, caller) => pipes.write(caller.signal, Buffer.from(base64, "base64")),

    "attachments.text": ({ blob }) =>
      storedText(core.blobs, blob, MAX_SHOWN_TEXT_BYTES).catch(() => {
        throw new ParlorError("not-found", "That file is no longer stored.");
      }),

    "attachments.warning"({ to }) {
      const { model } = findAgent(core, to);
      if (model === null || providers.limitsOf(model).vision !== false) return null;
      return `${model} cannot see images, so it gets only their paths. Choose another model to have them looked at.`;
    },
  };
}
