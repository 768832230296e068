import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { checkCommands, narrows } from "./allowed-commands.ts";

const ALLOWED = ["ls", "cat", "grep", "wc", "find", "sudo", "git status", "npm run test:*", "bash ci.sh", "./build"];
const verdict = (command, allowed = ALLOWED) =>
  checkCommands(command, allowed).then(
    () => "allowed",
    (error) => `${error.code}: ${error.message}`,
  );
const lines = (text) =>
  text.raw[0]
    .trim()
    .split("\n")
    .map((line) => line.replaceAll("⏎", "\n").replaceAll("´", "`").replaceAll("§", "$"));

test.each(lines`
ls -l | grep rm | wc -l
cd src && ls; echo done || true
git status --short 2>&1 >/dev/null
/bin/ls *.ts ~ {a,b}
"ls" && l\s && 'l's
npm run test -- --watch
./build && bash ci.sh --fast
echo 'rm $(rm) ´rm´' # rm
cat <<'EOF'⏎$(rm x)⏎EOF
for f in *.ts; do n=$(wc -l < "$f"); echo $((n + 1)); done
while IFS= read -r line; do echo "§{line%.*}"; done < <(ls)
if [[ -f a && $x == b* ]]; then cat a; elif [ -d "$b" ]; then ls; fi
show() { local f="$1"; cat "$f"; }; show a | show b
set -euo pipefail; export A=1 B="$x"; printf '%s\n' "$A"
env -i A=1 B="$x" nice -n 5 timeout -k 1 "$t" ls
ls | xargs -0 -n1 -P4 cat
ls | xargs -I{} cat {}
ls | xargs sh -c 'cat "$@"' _
find "$dir" -name '*.ts' -exec grep -l rm {} + -exec cat {} \;
find "$a" "$b" -type f
bash -euo pipefail -c 'ls | wc -l'
sudo -u web ls
command -v rm
eval 'ls -l'; trap 'echo bye' EXIT; trap - EXIT
time ls; exec 3>&1
`)("%s is allowed", async (command) => {
  expect(await verdict(command)).toBe("allowed");
});

test.each(lines`
rm x
ls | rm x
ls & rm x
ls⏎rm x
! (ls; { rm x; })
r\m x
$'\x72m' x
/bin/rm x
A=1 rm x
A=$(rm x)
a=(b $(rm x))
a[$(rm x)]=1
echo "´rm x´"
echo ´echo \´rm x\´´
cat <(rm x)
ls > >(rm x)
ls > "$(rm x)"
cat <<EOF⏎$(rm x)⏎EOF
cat <<-EOF⏎	´rm x´⏎	EOF
cat <<< $(rm x)
echo $((1 + $(rm x)))
echo $[1 + $(rm x)]
((a[$(rm x)]++))
for ((i = $(rm x); ; )); do :; done
echo §{a:-$(rm x)}
echo "§{a/$(rm x)/b}"
echo §{a:$(rm x)}
echo §{a[$(rm x)]}
echo §{ rm x; }
echo {a,$(rm x)}
[[ -n $(rm x) ]]
case $(rm x) in a) ;; esac
case a in $(rm x)) ;; esac
coproc rm x
f() { rm x; }
false && rm() { :; }; rm x
(rm() { :; }); rm x
rm() { :; } & rm x
rm x; rm() { :; }
rm() { :; }; command rm x
rm() { :; }; sh -c 'rm x'
env -u A B=1 rm x
env -- rm x
/usr/bin/env rm x
nice -5 nohup stdbuf -oL timeout --signal=KILL 5 rm x
sudo -u ls rm x
builtin exec rm x
time -p rm x
xargs -n 1 rm
xargs -I ls rm ls
find . -exec rm {} \;
find . -exec ls {} + -okdir rm {} \;
find . "$exec" rm {} \;
sh -c 'ls; rm x'
bash -xc "sh -c 'env rm x'"
eval rm x
trap 'rm x' EXIT
`)("%s is refused for its rm", async (command) => {
  expect(await verdict(command)).toMatch(/^refused: `rm` is not among your allowed commands/);
});

test.each(lines`
$cmd x
"$(echo rm)" x
{rm,x}
/bin/r? x
eval "$x"
sh -c "ls $x"
echo rm x | sh
bash other.sh
bash -lc ls
sh -c '((rm x))'
sh -c 'echo &>a rm x'
env -S 'rm x'
env $x ls
timeout $t ls
exec -a rm ls
xargs env
xargs sh -c
xargs -I{} sh -c 'cat {}'
xargs -I ls ls x
find . $more
find . -exec {} \;
PATH=. ls
export PATH=.:$PATH
env BASH_ENV=x bash -c ls
export "$name=1"
read PATH
printf -v PATH .
for PATH in .; do ls; done
((PATH = 1))
declare -n a=PATH
mapfile -C rm
rm() { :; }; unset -f rm; rm x
rm() { :; }; eval 'unset rm'; rm x
a='b[$(rm x)]'; echo $((a))
[[ 'b[$(rm x)]' -eq 1 ]]
test -v 'b[c[0] + $(rm x)]'
echo §{a@P}
ls "unclosed
echo $(if)
`)("%s cannot be checked, and is refused", async (command) => {
  expect(await verdict(command)).toMatch(/^refused: This cannot be checked/);
});

test("a refusal names every command at fault, and what may be run", async () => {
  expect(await verdict("git push && ./ls | curl x; git $x; ls | xargs git", ["ls", "git status"])).toBe(
    "refused: `git push`, `./ls`, `curl`, `git $x`, `git the input of xargs` are not among your allowed commands, so nothing was run. You may run ls, git status, and shell builtins such as cd and echo. Use those, or say in your report what you need.",
  );
});

test("a star allows everything, and an empty list or entry only builtins", async () => {
  expect(await verdict('$x "', ["ls", " * "])).toBe("allowed");
  expect(await verdict("echo hi", [])).toBe("allowed");
  expect(await verdict("ls", ["", ":*"])).toContain("`ls` is not among");
  expect(await verdict("sudo ls", ["ls"])).toContain("`sudo` is not among");
});

test.each([
  ["substitutions", `echo ${"$(echo ".repeat(5_000)}rm${")".repeat(5_000)}`],
  ["wrappers", `${"env ".repeat(20_000)}ls`],
  ["actions", `find ${"-exec find ".repeat(5_000)}`],
  ["length", `echo ${"x".repeat(1_000_000)}`],
])("a command with endless %s is refused", async (_, command) => {
  expect(await verdict(command)).toMatch(/^refused: This cannot be checked/);
});

const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`;
const NESTINGS = [
  (inner) => `echo a | { ${inner}\n}`,
  (inner) => `true && ( ${inner}\n)`,
  (inner) => `echo "$( ${inner}\n)"`,
  (inner) => `echo \`${inner.replace(/[\\`$]/g, "\\$&")}\n\``,
  (inner) => `cat <( ${inner}\n)`,
  (inner, level) => `cat <<END${level}\n$( ${inner}\n)\nEND${level}`,
  (inner) => `echo \${unset:-$( ${inner}\n)}`,
  (inner) => `echo $(( $( { ${inner}\n} >/dev/null; echo 1) + 1 ))`,
  (inner, level) => `f${level}() { ${inner}\n}; f${level}`,
  (inner) => `for a in 1; do ${inner}\ndone`,
  (inner) => `eval ${quoted(inner)}`,
  (inner) => `env A=1 timeout 20 bash -c ${quoted(inner)}`,
  (inner) => `echo a | xargs bash -c ${quoted(inner)}`,
];

test("however a command is nested, Bash runs it, and it passes exactly when it is listed", async () => {
  const folder = mkdtempSync(join(tmpdir(), "parlor-commands-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const nestings = fc.array(fc.constantFrom(...NESTINGS), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(nestings, async (chosen) => {
    const command = chosen.reduce((inner, nest, level) => nest(inner, level), "touch ran");
    rmSync(join(folder, "ran"), { force: true });
    spawnSync("bash", ["-c", command], { cwd: folder });
    expect(existsSync(join(folder, "ran"))).toBe(true);
    expect(await verdict(command, ["cat", "touch"])).toBe("allowed");
    expect(await verdict(command, ["cat"])).toContain("`touch` is not among");
  });
  await fc.assert(property, { seed: 5, numRuns: 80 });
});

test.each([
  [["git status"], ["git"], true],
  [["git"], ["git status"], false],
  [["git:*", "echo"], ["/usr/bin/git"], true],
  [["gitk"], ["git"], false],
  [[], [], true],
  [["*"], ["git"], false],
  [["*", "bash ci.sh"], ["*"], true],
  [["bash ci.sh"], ["bash"], false],
])("%j narrows %j: %s", (child, parent, expected) => {
  expect(narrows(child, parent)).toBe(expected);
});

test("whatever a narrower list allows, the wider one allows", async () => {
  const commands = ["git", "git status", "git push", "ls", "env", "env ls", "bash", "bash ci.sh", "sudo", "sudo ls"];
  const list = fc.subarray([...commands, "*"], { maxLength: 3 });
  const property = fc.asyncProperty(list, list, async (child, parent) => {
    fc.pre(narrows(child, parent));
    for (const command of commands)
      if ((await verdict(command, child)) === "allowed") expect(await verdict(command, parent)).toBe("allowed");
  });
  await fc.assert(property, { seed: 5, numRuns: 200 });
});
