// Stopping and stepping ML programs, forwards and back. Usage: node THIS PARAML
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { cellsOf } from "./debugging.js";
import { Bench } from "./harness.js";
import { session } from "./stopping.js";

const bench = await Bench.start(process.argv[2], { browses: false });
const real = ["--cells", "2"];
const simulated = ["--simulate", "4"];

const sums = `fun square x =
  x * x
fun sum (a, b) =
  let val first = square a
      val second = square b
  in first + second end
val n = 3
val total = sum (n, 4)
val count = ref 0
val () = while !count < 2 do
  count := !count + 1
val () = print (Int.toString total ^ "\\n")
`;

await test("steps go in, over and out", () => session(bench, ["--stress"], sums, async (s) => {
  assert.equal(s.cause, "start");
  assert.equal(s.textAt(s.state.place), "n = 3");
  assert.equal(await s.move("over"), "total = sum (n, 4)");
  assert.equal(await s.move("in"), "first = square a");
  assert.equal(await s.move("in"), "x * x");
  assert.deepEqual(await s.stack(), ["square", "sum", "top level"]);
  assert.deepEqual(await s.values(1), { a: "3", b: "4" });
  assert.equal(await s.move("out"), "square a");
  assert.equal(await s.move("over"), "second = square b");
  assert.equal(await s.move("over"), "first + second end");
  assert.deepEqual(await s.values(), { a: "3", b: "4", first: "9", second: "16" });
  assert.equal(await s.move("over"), "sum (n, 4)");
  assert.equal(await s.move("over"), "count = ref 0");
  await s.move("over");
  assert.equal(await s.move("over"), "!count < 2 do");
  assert.equal(await s.move("over"), "count := !count + 1");
  assert.deepEqual(await s.stack(), ["top level"]);
  await assert.rejects(s.move("back"), /--simulate/);
  await s.move("run");
  assert.deepEqual([s.cause, s.output], ["end", "25\n"]);
  assert.equal((await s.globals()).count.text, "ref 2");
  const { counts } = await s.ask("profile");
  const times = (name) => counts.find(({ construct }) => construct === name).times;
  assert.deepEqual(["function square", "function sum", "while", "do"].map(times), [2, 1, 3, 2]);
}));

await test("a loop through the library's tail calls keeps a small stack", () => session(bench, [], `
fun loop 0 =
      print "done"
  | loop n = (loop o (fn k => k - 1)) n
fun again n = Option.app (fn k => if k = 0 then loop 100000 else again (k - 1)) (SOME n)
val () = again 100000`, async (s) => {
  await s.runTo("done");
  assert.deepEqual(await s.stack(), ["loop", "loop", "top level"]);
}));

const workers = `fun work k =
  let val double = 2 * k
      val () = print ("at " ^ Int.toString k ^ "\\n")
      val more = double + 1
  in more end
val ps = List.tabulate (2, fn k => Process.on k Process.spawn (fn () => work k))
val () = print (Int.toString (foldl op+ 0 (Process.results ps)) ^ "\\n")
`;

for (const options of [real, simulated]) {
  await test(`a process on a cell is stepped, with ${options[0]}`, () =>
    session(bench, options, workers, async (s) => {
      await s.runTo("val double");
      const { process } = s.state;
      const { k } = await s.values();
      assert.equal((await s.process()).where, `cell ${k}`);
      await s.move("over");
      assert.equal(await s.move("over"), "more = double + 1");
      assert.equal(s.state.process, process);
      assert.match(s.output, new RegExp(`at ${k}`));
      await s.move("out");
      assert.equal(s.cause, "step");
      await s.move("run");
      assert.deepEqual(s.output.split("\n").sort(), ["", "4", "at 0", "at 1"]);
    }));

  await test(`each process that reaches a breakpoint is a stop, with ${options[0]}`, () =>
    session(bench, options, workers, async (s) => {
      await s.breakAt("val double");
      const seen = [];
      for (await s.move("run"); s.cause === "breakpoint"; await s.move("run")) {
        seen.push((await s.values()).k);
      }
      assert.deepEqual(seen.sort(), ["0", "1"]);
    }));

  await test(`break finds a process in a loop, with ${options[0]}`, () => session(bench, options, `
fun spin n = spin (n + 1)
val p = Process.spawn (fn () => (print "on\\n"; spin 0) : unit)
val () = Process.result p`, async (s) => {
    await s.runTo("fun spin");
    await s.ask("resume", { motion: "run", process: "" });
    await assert.rejects(s.ask("activities"), /running/);
    await s.ask("interrupt");
    await s.settle();
    assert.deepEqual([s.cause, await s.stack()], ["break", ["spin"]]);
    const { n } = await s.values();
    assert.match(n, /^\d+$/);
    assert.equal((await s.values()).n, n);
    assert.match((await s.process("main")).doing, /waits for the end of process/);
  }));

  await test(`an exception stops with the stack of its raise, with ${options[0]}`, () =>
    session(bench, [...options, "--stress"], `
exception Bad of int list
fun inner xs = if length xs > 1 then raise Bad xs else raise Div
fun middle n = 1 + (inner (List.tabulate (n, fn i => i)) handle Div => 0)
fun outer n = middle 1 + middle n handle e => (List.tabulate (9000, SOME); raise e)
val p = Process.spawn (fn () => 1 + outer 3)
val _ = Process.result p`, async (s) => {
      assert.match(await s.move("run"), /^raise Bad/);
      assert.deepEqual([s.cause, s.state.text], ["exception", "Bad [0, 1, 2]"]);
      assert.deepEqual(await s.stack(), ["inner", "middle", "outer", "fn"]);
      assert.deepEqual([await s.values(0), await s.values(1)], [{ xs: "[0, 1, 2]" }, { n: "3" }]);
      assert.equal(await s.move("run"), "Process.result p");
      assert.deepEqual([s.cause, s.state.process], ["exception", "main"]);
      await s.move("run");
      assert.deepEqual([s.cause, s.state.status], ["end", 1]);
      await s.ask("stopAtFailures", { stops: false });
      await s.ask("restart");
      await s.settle();
      assert.equal(await s.move("run"), "Process.result p");
    }));
}

await test("so do Overflow and StackOverflow", () => session(bench, ["--max-stack", "1"], `
fun grow n = grow (n * 1000)
fun deep n = 1 + deep (n + 1)
val _ = Process.spawn (fn () => deep 0)
val _ = OS.Process.sleep (Time.fromSeconds 1000) handle _ => ()`, async (s) => {
  await s.move("run");
  assert.deepEqual([s.state.text, (await s.process()).deeper], ["StackOverflow", true]);
  assert.ok(Number((await s.values()).n) > 1000);
}).then(() => session(bench, [], "fun grow n = grow (n * 1000)\nval _ = grow 5 + 1", async (s) => {
  await s.move("run");
  assert.deepEqual([s.state.text, await s.values()], ["Overflow", { n: "5000000000000000" }]);
})));

await test("the clock stands still during a stop", () => session(bench, real, `
fun stamp () = Time.toMilliseconds (Time.now ())
fun work () =
  let val began = stamp ()
      val ended = stamp ()
  in ended - began end
val began = stamp ()
val there = Process.result (Process.spawn work)
val here = stamp () - began
`, async (s) => {
  const began = Date.now();
  await s.runTo("val ended");
  const stopped = Date.now();
  await sleep(500);
  const paused = Date.now() - stopped;
  await s.move("run");
  const running = Date.now() - began - paused;
  const { here, there } = await s.globals();
  assert.ok(Math.max(Number(here.text), Number(there.text)) <= running + 100, here.text);
}));

await test("steps back retrace a process, and repeat no output", () =>
  session(bench, [...simulated, "--seed", "5"], workers, async (s) => {
    await assert.rejects(s.move("back"), /first statement/);
    await s.runTo("in more");
    const { process } = s.state;
    const values = await s.values();
    assert.equal(await s.move("back"), "more = double + 1");
    assert.match(await s.move("back"), /^\(\) = print/);
    assert.equal(await s.move("back"), "double = 2 * k");
    assert.deepEqual([s.state.process, await s.values()], [process, { k: values.k }]);
    await s.move("run");
    assert.deepEqual(s.output.split("\n").sort(), ["", "4", "at 0", "at 1"]);
    assert.match(await s.move("back", "main"), /^\(\) = print/);
  }));

await test("going back asks before it repeats an effect", () => session(bench, simulated, `
val count = ref 0
val file = TextIO.openAppend "log"
val () = (TextIO.output (file, "x"); TextIO.closeOut file)
val one = 1
val two = 2
val line = TextIO.inputLine TextIO.stdIn
val three = 3`, async (s) => {
  const log = () => fs.readFileSync(path.join(bench.folder, "log"), "utf8");
  await s.runTo("val two");
  await assert.rejects(s.move("back"), /wrote the file log/);
  assert.equal(log(), "x");
  assert.equal(await s.move("backRepeating"), "one = 1");
  await s.set((await s.globals()).count, "1");
  await assert.rejects(s.move("backRepeating"), /has been set/);
  await s.ask("restart");
  await s.settle();
  s.server.child.stdin.end("text\n");
  await s.runTo("val three");
  await assert.rejects(s.move("backRepeating"), /standard input/);
}));

const isGone = (pid) => !/\) [^Z]/.test(
  fs.existsSync(`/proc/${pid}`) ? fs.readFileSync(`/proc/${pid}/stat`, "utf8") : "");

for (const signal of ["SIGTERM", "SIGKILL"]) {
  await test(`${signal} during a stop leaves no cell`, () =>
    session(bench, real, workers, async (s) => {
      await s.runTo("val double");
      const cells = cellsOf(s.server);
      assert.equal(cells.length, 2);
      s.server.child.kill(signal);
      await s.server.ended;
      while (!cells.every(isGone)) {
        await sleep(10);
      }
    }));
}

await test("a cell that dies during a stop is replaced, with its breakpoints", () =>
  session(bench, ["--cells", "1"], `
fun work k =
  k + 1
fun attempt k = Process.result (Process.spawn (fn () => work k)) handle Process.Lost _ => 0
val () = print (Int.toString (attempt 1 + attempt 2))`, async (s) => {
    await s.breakAt("k + 1");
    await s.move("run");
    process.kill(Number(cellsOf(s.server)[0]), "SIGKILL");
    await assert.rejects(async () => {
      for (;;) {
        await s.values();
      }
    }, /has died/);
    await s.move("run", "main");
    assert.deepEqual(await s.values(), { k: "2" });
    await s.move("run");
    assert.match(s.output, /3$/);
  }));

await bench.stop();
