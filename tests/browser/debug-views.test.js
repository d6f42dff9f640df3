// What a stopped ML program shows: activities, variables, mail and arrays. Usage: node THIS PARAML
import assert from "node:assert/strict";
import { test } from "node:test";
import { Bench } from "./harness.js";
import { session } from "./stopping.js";

const bench = await Bench.start(process.argv[2], { browses: false });

const crowd = `fun member (k, box : string Channel.t) =
  if k mod 4 = 0 then
    ignore (Channel.recv box)
  else
    Channel.recv (Channel.new ())
val form = Process.form Channel.new (fn box => fn k => member (k, box))
val all = List.tabulate (10000, form)
val () = app (fn text => Channel.send (Process.channels (List.nth (all, 1)), text)) ["a", "b"]
val _ = Process.results all
`;

const kinds = `datatype colour = Red | Green | Mixed of {share : real, name : string}
structure Stack :> sig type t val one : int -> t end = struct type t = int list fun one x = [x] end
fun last [x] = (
      ignore x; x)
  | last xs = last (tl xs)
fun same x = (
  ignore [x]; x)
fun work big =
  let val colour = ref (Mixed {share = 0.5, name = "teal"})
      val (label, ratio, stack) = (ref "old", ref 1.5, Stack.one 7)
      val bytes = Word8Array.array (3, 0w1)
      val fixed = Vector.fromList [1, 2]
      val huge = IntInf.pow (10, 30)
      val results = (last [(1, 2.5)], same 1.5, same "text", same 3)
  in
    print (!label ^ Real.toString (!ratio) ^ Word8.toString (Word8Array.sub (bytes, 2))
           ^ (case !colour of Red => "red" | _ => "")) end
val () = Process.result (Process.spawn (fn () => work (Array.tabulate (1000000, real))))
`;

const grids = `fun work () =
  let val nested = Array.tabulate (3, fn i => Vector.tabulate (i + 1, fn j => 10 * i + j))
      val flat = Array2.tabulate Array2.RowMajor (4, 5, fn (i, j) => real (10 * i + j))
      val flags = Array.tabulate (4, fn i => i > 1)
  in
    print (Real.toString (Array2.sub (flat, 1, 2))) end
val () = Process.result (Process.spawn work)
`;

for (const options of [["--cells", "3"], ["--simulate", "4"]]) {
  await test(`10,000 processes in two places are two nodes, with ${options[0]}`, () =>
    session(bench, options, crowd, async (s) => {
      await s.move("run");
      assert.equal(s.cause, "deadlock");
      assert.match(s.state.text, /every process waits/);
      const leaves = await s.leaves();
      const made = ["process main", "call List.tabulate", "process processes", "call member"];
      assert.deepEqual(leaves.map(({ way, here, doing }) => [way, here, doing]), [
        [[...made, "branch then", "call Channel.recv"], 2500, "waits for mail"],
        [[...made, "branch else", "call Channel.recv"], 7500, "waits for mail"],
        [["process main", "call Process.results"], 1, "waits for the end of a process"]]);
      const { markers } = await s.ask("activities");
      assert.deepEqual(markers.map(({ place, processes }) => [place.line, processes]),
                       [[3, 2500], [5, 7500], [9, 1]]);

      const [, second] = await s.parts((await s.globals()).all).then(Object.values);
      const name = second.text.match(/process (\S+) on/)[1];
      assert.equal((await s.values(0, name)).k, "1");
      const { mailboxes } = await s.process(name);
      assert.deepEqual(mailboxes.filter(({ unread }) => unread > 0).map(({ first }) => first),
                       [['"a"', '"b"']]);
      const [member] = await s.ask("members", { activity: leaves[0].id });
      assert.equal((await s.values(0, member)).k % 4, 0);
      assert.equal((await s.process(member)).doing, "waits for mail in box");
      const { cells } = await s.ask("profile");
      assert.equal(cells.reduce((sum, { processes }) => sum + processes, 0), 10001);
      assert.ok(cells.every(({ busySeconds }) => busySeconds > 0));
    }));

  await test(`variables are shown by their types, and set, with ${options[0]}`, () =>
    session(bench, options, kinds, async (s) => {
      const x = async () => {
        const { type, text } = (await s.variables()).x;
        return `${text} : ${type}`;
      };
      await s.runTo("ignore x");
      assert.equal(await x(), "(1, 2.5) : int * real");
      await s.runTo("ignore [x]");
      assert.equal(await x(), "1.5 : real");
      await s.runTo("ignore [x]");
      assert.equal(await x(), "- : 'a");

      await s.runTo("print (!label");
      const { big, bytes, colour, fixed, huge, label, ratio, stack } = await s.variables();
      assert.equal(colour.text, 'ref (Mixed {name = "teal", share = 0.5})');
      assert.deepEqual([stack.text, stack.type], ["[7]", "Stack.t"]);
      assert.equal(huge.text, `1${"0".repeat(30)}`);
      assert.ok(big.text.length < 1000 && big.parts === 1000000);
      assert.equal((await s.parts(big, 999999))[999999].text, "999999.0");

      await assert.rejects(s.set(ratio, "true"), /of type real/);
      await assert.rejects(s.set(colour, "Mixed"), /such as Green/);
      await assert.rejects(s.set((await s.parts(bytes))[2], "0w256"), /out of the range/);
      await assert.rejects(s.set((await s.parts(fixed))[0], "5"), /only a ref/);
      await s.set(label, '"new"');
      await s.set(ratio, "-2.5");
      await s.set(colour, "Red");
      await s.set((await s.parts(bytes))[2], "0wxF");
      assert.equal((await s.values()).label, 'ref "new"');
      await s.move("run");
      assert.equal(s.output, "new~2.5Fred");
    }));

  await test(`arrays are sampled where they are, with ${options[0]}`, () =>
    session(bench, options, grids, async (s) => {
      await s.runTo("print");
      assert.deepEqual(await s.sample("nested", [3, 3]), [0, NaN, NaN, 10, 11, NaN, 20, 21, 22]);
      assert.deepEqual(await s.sample("flat", [4, 5], [[1, 2, 2], [0, 4, 2]]), [10, 14, 30, 34]);
      assert.deepEqual(await s.sample("flags", [4]), [0, 0, 1, 1]);
      const [element] = await s.ask(
        "elements", { process: s.state.process, frame: 0, expression: "flat", index: [1, 2] });
      assert.equal(element.text, "12.0");
      await s.set(element, "0.5");
      await s.move("run");
      assert.equal(s.output, "0.5");
    }));
}

const distributed = `val wide = Forall2.compute (7, 5) (fn (i, j) => 10 * i + j)
val dealt = Forall2.zeros Exp.Real ((7, 5), (Forall2.Local, Forall2.Cyclic))
val () = Forall2.sync ((0, 6), (0, 4)) (fn p as (i, j) =>
  Forall2.assign (dealt, p, Exp.toReal (10 * i + j)))
val machine = Simd.machine [2, 3]
val x = Simd.init (machine, Simd.Double, Exp.toReal (Simd.position machine))
val () = Simd.whereElse machine (Exp.gt (Simd.get x, 3.5)) (fn () =>
  (Simd.set (x, 9.0);
   ignore "within"), ignore)
structure C = Cellular
val counter = C.vectorType {name = "counter", state = C.one C.Int, ports = [],
                            step = fn (_, n) => n + 1}
val network = C.network ()
val board = C.grid (network, counter, {rows = 2, cols = 2, wrap = C.Plane}, fn (r, c) => 2 * r + c)
val () = C.run (C.start network, 10)
val () = print (Int.toString (Forall2.sub (wide, (6, 1))))
`;

for (const options of [["--cells", "3"], ["--simulate", "4"]]) {
  await test(`distributed arrays, plural variables and grids are sampled, with ${options[0]}`, () =>
    session(bench, options, distributed, async (s) => {
      await s.runTo("within");
      for (const name of ["wide", "dealt"]) {
        assert.deepEqual(await s.sample(name, [7, 5]),
                         Array.from({ length: 35 }, (_, n) => 10 * Math.floor(n / 5) + n % 5));
        assert.deepEqual(await s.sample(name, [7, 5], [[1, 5, 2], [0, 2, 3]]),
                         [10, 12, 14, 60, 62, 64]);
      }
      assert.deepEqual(await s.sample("x", [2, 3]), [0, 1, 2, 3, 9, 9]);
      assert.deepEqual(await s.sample("ACTIF", [2, 3]), [0, 0, 0, 0, 1, 1]);
      assert.ok((await s.leaves())[0].way.includes("forall Simd.whereElse"));
      await s.runTo("print");
      assert.deepEqual(await s.sample("ACTIF", [2, 3]), [1, 1, 1, 1, 1, 1]);
      assert.deepEqual(await s.sample("board", [2, 2]), [10, 11, 12, 13]);
      const [element] = await s.ask(
        "elements", { process: "main", frame: 0, expression: "wide", index: [6, 1] });
      await s.set(element, "~5");
      await s.move("run");
      assert.equal(s.output, "~5");
    }));
}

await test("a mark makes no closure reach more", () => session(bench, ["--cells", "1"], `
fun start () =
  let val file = TextIO.openIn "p.sml"
      val n = 6
  in Process.result (Process.spawn (fn () =>
       n * 7)) before TextIO.closeIn file end
val () = print (Int.toString (start ()))`, async (s) => {
  await s.runTo("n * 7");
  assert.deepEqual(await s.values(), { n: "6" });
  await s.move("run");
  assert.equal(s.output, "42");
}));

await bench.stop();
