import type { Element } from "hast";
import type { Options } from "react-markdown";

const raised = (value = ""): Element => ({
  type: "element",
  tagName: "sup",
  properties: {},
  children: [{ type: "text", value }],
});

/** Footnotes keep their labels and their places, since each block is drawn without the others. */
export const FOOTNOTES: Options["remarkRehypeOptions"] = {
  handlers: {
    footnoteReference: (_, { label }) => raised(label),
    footnoteDefinition(state, node) {
      const parts = state.all(node);
      if (parts[0]?.type === "element") parts[0].children.unshift(raised(`${node.label} `));
      return parts;
    },
  },
};
