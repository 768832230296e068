import { createSocket } from "node:dgram";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";

/** A TCP and a UDP port on the loopback, which note any contact, even a connection that sends nothing. */
export async function startListener() {
  const heard: string[] = [];
  const tcp = createServer((socket) => {
    heard.push("tcp");
    socket.on("error", () => {}).end("HTTP/1.1 204 No Content\r\n\r\n");
  });
  const udp = createSocket("udp4").on("message", () => heard.push("udp"));
  await Promise.all([once(tcp.listen(0, "127.0.0.1"), "listening"), once(udp.bind(0, "127.0.0.1"), "listening")]);
  return {
    heard,
    url: `http://127.0.0.1:${(tcp.address() as AddressInfo).port}`,
    stun: `stun:127.0.0.1:${udp.address().port}`,
    [Symbol.dispose]() {
      tcp.close();
      udp.close();
    },
  };
}

type Listener = Pick<Awaited<ReturnType<typeof startListener>>, "url" | "stun">;

function placeCall({ url, stun }: Listener): string {
  const iceServers = [
    { urls: [stun, `${url.replace("http://", "turn:")}?transport=tcp`], username: "a", credential: "b" },
  ];
  return `(async () => {
    const peer = new RTCPeerConnection(${JSON.stringify({ iceServers })});
    peer.createDataChannel("out");
    await peer.setLocalDescription();
  })()`;
}

/** WebRTC from a fresh document, which logs "Called" if its process outlives the attempt. */
export function nestedCall(listener: Listener): string {
  const srcdoc = `<script>${placeCall(listener)}.finally(() => console.log("Called"))</script>`;
  return `document.body.append(Object.assign(document.createElement("iframe"), ${JSON.stringify({ srcdoc })}))`;
}

/** Script that tries every road out which leaves the page in place, and then sets the title to "Tried". */
export const waysOut = ({ url, stun }: Listener) => `
const url = ${JSON.stringify(url)};
const add = (html) => document.body.insertAdjacentHTML("beforeend", "<div hidden>" + html + "</div>");
const ended = (target, ...types) => new Promise((end) => types.forEach((type) => target.addEventListener(type, end)));
const roads = [
  () => add(["preconnect", "dns-prefetch", "prefetch", "prerender", "modulepreload", "stylesheet", "icon"]
    .map((rel) => '<link rel="' + rel + '" href="' + url + "/" + rel + '">').join("")),
  () => document.head.append(Object.assign(document.createElement("script"), {
    type: "speculationrules",
    text: JSON.stringify({ prefetch: [{ urls: [url + "/speculation"] }] }),
  })),
  () => ${placeCall({ url, stun })},
  () => document.body.append(Object.assign(document.createElement("iframe"), {
    hidden: true,
    srcdoc: '<link rel="preconnect" href="' + url + '"><img src="' + url + '/nested">',
  })),
  () => fetch(url + "/fetch", { mode: "no-cors" }),
  () => navigator.sendBeacon(url + "/beacon"),
  () => ended(new WebSocket(url.replace("http", "ws")), "error", "close"),
  () => { const events = new EventSource(url + "/events"); return ended(events, "error").then(() => events.close()); },
  () => ended(Object.assign(new Image(), { src: url + "/image" }), "error", "load"),
  () => new FontFace("out", "url(" + url + "/font)").load(),
  () => import(url + "/module"),
  () => add('<style>@import "' + url + '/import";</style><video src="' + url + '/video"></video>'),
  () => add('<iframe src="' + url + '/frame"></iframe><object data="' + url + '/object"></object>'),
  () => new Worker(URL.createObjectURL(new Blob(['fetch("' + url + '/worker")']))),
  () => navigator.serviceWorker.register("worker.js"),
  () => open(url + "/popup"),
  () => Object.assign(document.createElement("a"), { href: "data:,out", download: "out.txt" }).click(),
  () => Object.assign(document.createElement("a"), { href: url + "/blank", target: "_blank" }).click(),
  () => top !== window && (top.location = url + "/top"),
];
Promise.allSettled(roads.map(async (road) => road())).then(() => (document.title = "Tried"));
`;

/** Script for each road out that takes the page with it. */
export const waysAway = ({ url }: Listener) => ({
  location: `location = "${url}/location"`,
  refresh: `document.head.insertAdjacentHTML("beforeend", '<meta http-equiv="refresh" content="0;url=${url}/refresh">')`,
  link: `Object.assign(document.createElement("a"), { href: "${url}/link", ping: "${url}/ping" }).click()`,
  form: `document.body.appendChild(Object.assign(document.createElement("form"), { action: "${url}/form" })).submit()`,
});
