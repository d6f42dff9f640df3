// The debugger's pictures of Cellular's grids. Usage: node THIS PARAML
import assert from "node:assert/strict";
import { test } from "node:test";
import { Bench } from "./harness.js";
import { session } from "./stopping.js";

const bench = await Bench.start(process.argv[2], { browses: false });

const program = `structure C = Cellular
val out = C.output ("out", C.Real)
val counter = C.vectorType {name = "counter", state = C.one C.Int, ports = [],
                            step = fn (_, n) => n - 10}
val halver = C.nodeType {name = "halver", ports = [C.writes (out, real)],
                         step = fn (self, n) => (C.write (self, out, real n / 2.0); n)}
val network = C.network ()
val shape = {rows = 2, cols = 3, wrap = C.Plane}
val counters = C.grid (network, counter, shape, fn (row, col) => 3 * row + col)
val halvers = C.grid (network, halver, shape, fn (row, col) => 3 * row + col)
val machine = C.start network
val () = C.run (machine, 1)
val () = print (Int.toString (C.size counters + C.size halvers))
`;

await test("a grid shows its states, or else its outputs, as the last run left them", () =>
  session(bench, ["--cells", "2"], program, async (s) => {
    await s.runTo("C.run");
    assert.deepEqual(await s.sample("counters", [2, 3]), [0, 1, 2, 3, 4, 5]);
    await s.runTo("print");
    assert.deepEqual(await s.sample("counters", [2, 3]), [-10, -9, -8, -7, -6, -5]);
    assert.deepEqual(await s.sample("halvers", [2, 3]), [0, 0.5, 1, 1.5, 2, 2.5]);
  }));

await bench.stop();
