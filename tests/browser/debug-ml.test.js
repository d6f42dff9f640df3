// The debugger's page on ML programs, in Chromium. Usage: node THIS PARAML
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { cellsOf, debug, example } from "./debugging.js";
import { Bench } from "./harness.js";

const bench = await Bench.start(process.argv[2]);
for (const name of ["deadlock.sml", "shapes.sml"]) {
  bench.write(name, fs.readFileSync(new URL(name, import.meta.url)));
}

/** Whether or not it has been waited for. */
function hasExited(pid) {
  try {
    return /\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return true;
  }
}

async function assertGone(pids) {
  for (let tries = 0; !pids.every(hasExited); tries += 1) {
    assert.ok(tries < 400, "a cell is left");
    await sleep(50);
  }
}

function diffuse(grid, steps) {
  const isEdge = (index) => index === 0 || index === grid.length - 1;
  return steps === 0 ? grid : diffuse(grid.map((row, i) => row.map((old, j) => (
    isEdge(i) || isEdge(j) ? old
      : (grid[i - 1][j] + grid[i + 1][j] + row[j - 1] + row[j + 1]) * 0.25))), steps - 1);
}

await test("heat diffusion", (t) => debug(
  bench, ["--cells", "2", example("heat.sml"), "12", "30"], async (user) => {
    const expected = Array.from({ length: 12 }, (_, row) => Array(12).fill(row === 0 ? 100 : 0));
    const shown = async () => Object.values(await user.elementsOf("grid")).map(
      ({ text }) => Number(text));

    await t.test("the grid is drawn from its cells, and an element can be set", async () => {
      await user.runTo("F.sync");
      await user.variable("grid").getByText("draw").click();
      await user.idle();
      assert.deepEqual(await shown(), expected.flat());
      const picture = user.picture("grid");
      await picture.locator("canvas").click((await user.elementsOf("grid"))["9, 4"]);
      await user.set(picture.locator(".inspector .variable"), "500.0");
      expected[9][4] = 500;
      assert.deepEqual(await shown(), expected.flat());
    });

    await t.test("the tree shows the forall, and the calls within it", async () => {
      await user.toggleBreakpoint("F.sync");
      await user.runTo("F.assign");
      const tree = (await user.texts(".activity")).join("\n");
      assert.match(tree, /^process main\nforall F\.sync line \d+\n(.*\n)*call step /);
    });

    await t.test("the next stop draws the heat that has spread, to the last bit", async () => {
      await user.runTo("val () = print");
      const last = diffuse(expected, 30).flat();
      assert.deepEqual(await shown(), last);
      await user.draw("grid > size * 2");
      const hot = last.filter((heat) => heat > 24).length;
      assert.equal(await user.legendOf("grid > size * 2"), `true ${hot} false ${144 - hot}`);
      await user.press("r");
      const printed = Number(await user.text("#output pre"));
      assert.ok(Math.abs(printed - last.reduce((sum, heat) => sum + heat)) < 1e-6);
    });

    await t.test("the profile has the lines and both cells", async () => {
      await user.page.getByText("Profile", { exact: true }).click();
      assert.match((await user.texts("#lines tbody tr"))[0], /fun at point.* 4 /);
      await user.idle();
      await user.page.locator("#load canvas").hover({ position: { x: 150, y: 20 } });
      assert.match(await user.text("#tooltip"), /^cell 1\s+busy/);
    });

    await t.test("killing the debugger leaves no cell, and the page says so", async () => {
      const cells = cellsOf(user.server);
      assert.equal(cells.length, 2);
      user.server.child.kill("SIGKILL");
      await assertGone(cells);
      await user.page.getByText("The debugger has ended").waitFor();
    });
  }));

await test("a deadlocked ring", (t) => debug(
  bench, ["--cells", "2", "deadlock.sml"], async (user) => {
    await t.test("stops with its thousand processes as one node and one marker", async () => {
      await user.toggleBreakpoint("Channel.recv news");
      await user.press("r");
      assert.match(await user.text("#status"), /^Deadlock/);
      assert.match(await user.text("#notice"), /1000 processes .* wait for mail/);
      assert.deepEqual(await user.texts(".doing"),
                       ["1,000wait for mail", "1waits for the end of a process"]);
      const [ring, main] = await Promise.all(["passes :=", "val last"].map(
        (text) => user.line(text).locator(".marker").boundingBox()));
      assert.ok(ring.width > 2 * main.width);
    });

    await t.test("the marker leads to each one's stack, variables and mail", async () => {
      await user.line("passes :=").locator(".marker").click();
      await user.page.locator("#process select").selectOption({ index: 7 });
      await user.idle();
      assert.equal(await user.text(".waiting"), "Waits for mail in token");
      assert.deepEqual(await user.texts(".frame"), ["member in Channel.recv deadlock.sml:9"]);
      assert.equal(await user.text(".messages code"),
                   `"<b>you are ${await user.valueOf("number")}</b>"`);
      await user.set(user.variable("passes"), "41");
      assert.equal(await user.valueOf("passes"), "ref 41");
    });

    await t.test("a reload keeps everything, and closing the page leaves no cell", async () => {
      const cells = cellsOf(user.server);
      assert.equal(cells.length, 2);
      await user.page.reload();
      await user.page.getByText("Deadlock · ").waitFor();
      await user.idle();
      assert.equal(await user.text("#output pre"), "The ring is closed.\n");
      assert.match(await user.text(".breakpoint"), /Channel.recv news/);
      await user.page.close();
      await user.server.ended;
      await assertGone(cells);
    });
  }));

await test("pictures of every shape", (t) => debug(
  bench, ["--simulate", "3", "shapes.sml"], async (user) => {
    const texts = async (expression) => Object.entries(await user.elementsOf(expression)).map(
      ([at, { text }]) => `${at}: ${text}`);
    await user.runTo("Simd.set");

    await t.test("three dimensions are sliced along any axes", async () => {
      const picture = await user.draw("cube");
      await picture.getByLabel("Axis that runs across").selectOption("axis 0");
      await picture.getByRole("spinbutton", { name: "Index along axis 2" }).fill("3");
      await user.idle();
      assert.deepEqual((await texts("cube")).slice(0, 4),
                       ["0, 0, 3: 3", "1, 0, 3: 103", "2, 0, 3: 203", "0, 1, 3: 13"]);
    });

    await t.test("one is folded, and a huge integer is exact under the pointer", async () => {
      const picture = await user.draw("line");
      await picture.getByLabel("Elements in a row").fill("8");
      await user.idle();
      const elements = await user.elementsOf("line");
      assert.equal(Object.keys(elements).length, 50);
      assert.equal(elements[49].position.x, elements[1].position.x);
      await picture.locator("canvas").hover(elements[49]);
      await user.page.locator("#tooltip").getByText(`${0x3FFFFFFFFFFFFF00n + 49n}`).waitFor();
      await user.draw("line % 2");
      assert.match(await user.legendOf("line % 2"), /undefined 50/);
    });

    await t.test("a predicate may use fields, refs and Simd's activity", async () => {
      await user.draw("state.rows > state.limit");
      assert.equal(await user.legendOf("state.rows > state.limit"), "true 1 false 5");
      await user.draw("ACTIF && x < 7");
      assert.deepEqual((await texts("ACTIF && x < 7")).filter((text) => text.endsWith("true")),
                       ["1, 1: true", "1, 2: true"]);
    });

    await t.test("a simulation steps back", async () => {
      await user.press("b");
      assert.match(await user.text(".line.current"), /Simd.whereElse/);
    });
  }));

await bench.stop();
