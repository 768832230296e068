import { expect, test } from "vitest";
import { apparentReach } from "./addresses.ts";

// Only parsed: nothing here is looked up or connected to.
const HOSTS = {
  "this computer":
    "127.0.0.1 127.9.9.9 127.1 2130706433 0x7f000001 0177.0.0.1 0x7f.1 127.0.0.1. ①②⑦.0.0.1 %31%32%37.0.0.1 0 0.0.0.0 [::] [::1] [0:0:0:0:0:0:0:1] [::ffff:127.0.0.1] [::ffff:7f00:1] [64:ff9b::7f00:1] localhost LOCALHOST. app.localhost",
  "a private network": "10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 100.64.0.1 [fd00::1] [::ffff:10.0.0.1]",
  "a special-purpose address":
    "169.254.1.1 [fe80::1] [fec0::1] 224.0.0.1 [ff02::1] 255.255.255.255 240.0.0.1 192.0.0.8 198.18.0.1 [2002:7f00:1::] [2001::1] [::7f00:1] [64:ff9b:1::1] [4000::1]",
  public:
    "172.32.0.1 100.128.0.1 11.0.0.1 [2a00::1] [::ffff:11.0.0.1] [64:ff9b::b00:1] example.com localhost.example.com notlocalhost",
};

test.each(Object.entries(HOSTS))("every spelling of %s is known for what it is", (reach, hosts) => {
  for (const host of hosts.split(" ")) expect(apparentReach(new URL(`http://${host}/`)), host).toBe(reach);
});
