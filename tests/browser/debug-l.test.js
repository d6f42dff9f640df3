// The debugger's page on programs in L, in Chromium. Usage: node THIS PARAML
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { debug, example } from "./debugging.js";
import { Bench } from "./harness.js";

const bench = await Bench.start(process.argv[2]);

await test("the connected component", (t) => debug(
  bench, ["--load", `IMAGE=${example("component.pbm")}`, example("component.l")], async (user) => {
    const where = async (expression) => Object.entries(await user.elementsOf(expression))
      .filter(([, { text }]) => text === "true").map(([at]) => at);

    await t.test("the predicate IMAGE && C is traced as the wave spreads", async () => {
      await user.toggleBreakpoint("NEW := N || S");
      await user.draw("IMAGE && C");
      assert.equal(await user.legendOf("IMAGE && C"), "true 0 false 256");
      await user.press("r");
      assert.deepEqual(await where("IMAGE && C"), ["10, 3"]);
      await user.press("r");
      assert.deepEqual(await where("IMAGE && C"), ["9, 3", "10, 2", "10, 3", "10, 4", "11, 3"]);
    });

    await t.test("the context is a grid, and the markers count its elements", async () => {
      await user.draw("IMAGE && !C");
      const active = await where("ACTIF");
      assert.deepEqual(active, await where("IMAGE && !C"));
      assert.deepEqual(await user.texts(".marker"), [`${256 - active.length}`, `${active.length}`]);
      const [idle, busy] = await Promise.all(
        (await user.page.locator(".marker").all()).map((marker) => marker.boundingBox()));
      assert.ok(idle.width > busy.width);
    });

    await t.test("each step shows its rule and what remains, forwards and backwards", async () => {
      const step = async () => [await user.text(".kind.rule"), ...await user.texts(".remaining")];
      const [rule, remaining] = await step();
      assert.equal(rule, "where");
      assert.match(remaining, /^begin NEW := N \|\| S \|\| E \|\| W elsewhere NEW := 0 end; while/);
      await user.press("s");
      await user.press("s");
      assert.match(`${await step()}`, /^elsewhere,begin NEW := 0 end; while NEW do/);
      await user.press("b");
      await user.press("b");
      assert.deepEqual(await step(), [rule, remaining]);
    });

    await t.test("the end has the component that a plain run prints, and counts", async () => {
      await user.toggleBreakpoint("NEW := N || S");
      await user.press("r");
      const printed = fs.readFileSync(example("component-l.out"), "utf8").trim().split("\n");
      assert.deepEqual(await where("IMAGE && C"), printed.flatMap((line, row) => line.split(",")
        .flatMap((value, column) => (value === "1" ? [`${row}, ${column}`] : []))));
      const turns = await user.line("C := C || NEW").locator(".count").innerText();
      assert.ok(Number(turns) > 3);
      await user.page.getByText("Profile").click();
      assert.match((await user.texts("#lines tbody tr"))[0], RegExp(`while NEW do 256 ${turns} `));
    });
  }));

await test("pictures of a variable", (t) => {
  bench.write("ramp.l", "A := POSITION * POSITION;\nB := A\n");
  return debug(bench, ["--grid", "6x10", "--show", "A", "ramp.l"], async (user) => {
    await user.press("s");
    const picture = user.picture("A");
    const lit = async () => {
      const elements = await user.elementsOf("A");
      const unlit = `${elements["0, 0"].colour}`;
      return Object.keys(elements).filter((at) => `${elements[at].colour}` !== unlit);
    };

    await t.test("a greater value is lighter, and the pointer gives each exactly", async () => {
      const elements = await user.elementsOf("A");
      assert.equal(Object.keys(elements).length, 60);
      assert.equal(elements["4, 7"].text, `${47 * 47}`);
      const greens = ["0, 0", "3, 0", "5, 9"].map((at) => elements[at].colour[1]);
      assert.ok(greens[0] < greens[1] && greens[1] < greens[2]);
      assert.match(await user.legendOf("A"), /^0 3481/);
    });

    await t.test("by rank, the few great values leave shades for the small", async () => {
      const shades = async () => new Set(Object.values(await user.elementsOf("A")).map(
        ({ colour }) => `${colour}`)).size;
      assert.ok(await shades() < 58);
      await picture.locator("select").selectOption("by rank");
      assert.equal(await shades(), 60);
    });

    await t.test("a range and a comparison light just their elements", async () => {
      await picture.getByText("Range").click();
      await picture.getByLabel("From").fill("81");
      await picture.getByLabel("To", { exact: true }).fill("121");
      assert.deepEqual(await lit(), ["0, 9", "1, 0", "1, 1"]);
      await picture.getByText("Compare").click();
      await picture.getByLabel("Comparison").selectOption("≥");
      await picture.getByLabel("Compare with").fill("3364");
      assert.deepEqual(await lit(), ["5, 8", "5, 9"]);
      assert.equal(await user.legendOf("A"), "≥ 3364 2 others 58");
    });

    await t.test("a click chooses an element, which can be set", async () => {
      await picture.locator("canvas").click((await user.elementsOf("A"))["2, 3"]);
      await user.set(picture.locator(".inspector .variable", { hasText: "A[2, 3]" }), "-5");
      assert.equal((await user.elementsOf("A"))["2, 3"].text, "-5");
      assert.equal(await user.valueOf("A"), "from -5 to 3481");
    });

    await t.test("a wrong expression stays to be mended", async () => {
      await user.draw("A = 1");
      assert.equal(await user.text("#data > .problem"), "Equality is written ==, as in C.");
      assert.equal(await user.page.locator(".asker input").inputValue(), "A = 1");
      assert.equal(await user.picture("A = 1").count(), 0);
    });

    await t.test("a wrong value is refused, and a right one is used by the program", async () => {
      await user.variable("A").locator(".settable").click();
      await user.page.keyboard.type("1 / 0\n");
      assert.match(await user.text(".editor .problem:not(:empty)"), /^division by zero/);
      await user.page.keyboard.press("Escape");
      await user.set(user.variable("A"), "7 - POSITION % 2");
      await user.press("r");
      assert.equal(await user.text("#status"), "Ended");
      assert.equal(await user.valueOf("B"), "from 6 to 7");
    });
  });
});

await test("of a large grid, only what is shown is fetched", () => {
  bench.write("large.l", "A := 1");
  return debug(bench, ["--grid", "1000x1000", "large.l"], async (user) => {
    const picture = await user.draw("POSITION");
    const { width, height } = await picture.locator("canvas").boundingBox();
    const reply = user.page.waitForResponse(
      (response) => /"picture"/.test(response.request().postData()));
    await picture.locator("canvas").dblclick({ position: { x: width - 12, y: height - 12 } });
    assert.ok((await (await reply).allHeaders())["content-length"] < 8 * width * height);
    for (let zoom = 0; zoom < 4; zoom += 1) {
      await picture.getByTitle(/^Zoom in/).click();
    }
    await user.idle();
    const elements = Object.entries(await user.elementsOf("POSITION"));
    assert.equal(elements.length, 16 * 16);
    for (const [at, { text }] of elements) {
      const [row, column] = at.split(", ").map(Number);
      assert.ok(row > 750 && column > 750);
      assert.equal(text, `${1000 * row + column}`);
    }
    await user.draw("POSITION < 1000 || POSITION == 0");
    const [, lit, unlit, step] = (await user.legendOf("POSITION < 1000 || POSITION == 0"))
      .replaceAll(",", "").match(/^true (\d+) false (\d+) Shows 1 row in (\d+)/).map(Number);
    assert.deepEqual([lit, lit + unlit], [Math.ceil(1000 / step), lit * lit]);
  });
});

await test("steps over and out, an endless loop, and a restart", () => {
  bench.write("<b>loop.l", `\uFEFF/* <img src=x> */
plural while N < POSITION do
  where N == 2 do
    break
  elsewhere
    N := N + 1
  end
end;
while 1 do M := M + 1 end`.replaceAll("\n", "\r\n"));
  return debug(bench, ["--grid", "2x4", "<b>loop.l"], async (user) => {
    assert.equal(await user.text("h1"), "<b>loop.l");
    assert.equal(await user.text(".comment"), "/* <img src=x> */");
    await user.toggleBreakpoint("elsewhere");
    assert.match(await user.text(".breakpoint"), /N := N \+ 1/);
    for (let turn = 0; turn < 3; turn += 1) {
      await user.press("r");
    }
    assert.deepEqual(await user.texts(".activity"), [
      "loop plural while N < POSITION do line 2 8idle",
      "branch where N == 2 do ... elsewhere line 3", "at N := N + 1 line 6 0active"]);
    await user.press("Shift+R");
    assert.equal(await user.valueOf("N"), "all 0");
    await user.press("r");
    await user.toggleBreakpoint("N := N + 1");
    await user.press("o");
    assert.equal(await user.text(".kind.rule"), "end");
    await user.press("n");
    assert.match(await user.text(".line.current"), /while 1 do/);
    assert.equal(await user.valueOf("N"), "from 0 to 2");

    await user.page.keyboard.press("r");
    await user.page.getByText("Running…").waitFor();
    await user.press("p");
    assert.equal(await user.text("#status"), "Stopped · <b>loop.l:9");
  });
});

await bench.stop();
