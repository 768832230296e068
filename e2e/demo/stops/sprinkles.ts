import type { Stop } from "../stop.ts";

const PAGE = `<h2>Today's tubs</h2>
<table id="tubs"><tr><th>Flavour</th><th>Left</th><th>Litres</th></tr></table>
<div class="row">
  <label for="flavour">Order more</label>
  <select id="flavour"></select>
  <button class="primary" id="order">Send the order</button>
</div>
<p class="muted">The button wakes the cone that wrote this page.</p>
<script>
  const litres = { strawberry: 8, pistachio: 2, blueberry: 6, mango: 9, mint: 4 };
  for (const [name, left] of Object.entries(litres)) {
    const bar = \`<div style="height:8px;width:\${left * 16}px;border-radius:4px;background:var(--color-\${name})"></div>\`;
    tubs.insertRow().innerHTML = \`<td>\${name}</td><td>\${bar}</td><td>\${left}</td>\`;
    flavour.add(new Option(name));
  }
  flavour.value = sprinkle.state ?? "pistachio";
  flavour.onchange = () => sprinkle.setState(flavour.value);
  order.onclick = () => sprinkle.send({ order: flavour.value });
</script>
`;

const DIP = `<div class="row">
  <label for="guests">Guests</label> <input id="guests" type="range" min="1" max="40"> <output id="need"></output>
</div>
<script>
  const show = () => (need.value = \`\${guests.value} guests need \${(guests.value * 0.2).toFixed(1)} litres\`);
  guests.value = sprinkle.state ?? 12;
  guests.oninput = () => { show(); sprinkle.setState(guests.value); };
  show();
</script>`;

export const sprinkles: Stop = {
  title: "Build a panel",
  steps: [
    ({ system }) => ({
      text: "A **sprinkle** is a panel that I write as plain HTML. It runs in a sandbox, with no network.",
      calls: [
        {
          name: "write",
          input: {
            path: `${/^- sprinkles \((.*)[\\/]built-in-skills/m.exec(system)?.[1]}/shared/sprinkles/stock/index.html`,
            content: PAGE,
          },
        },
      ],
    }),
    {
      text: `It is in the side panel, and under **Sprinkles** in the header. Its button wakes me, which moves this tour on as a message does.\n\nA **dip** is the same thing inside a reply:\n\n\`\`\`dip\n${DIP}\n\`\`\``,
    },
  ],
};
