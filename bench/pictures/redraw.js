// Prints the median milliseconds from asking for a picture to its being on the screen, with every
// element of a 1000 x 1000 grid shown. Usage: node redraw.js PARAML EXPRESSION OPTION... FILE
// The program is run to a breakpoint on its last line.
import assert from "node:assert/strict";
import { debug } from "../../tests/browser/debugging.js";
import { Bench } from "../../tests/browser/harness.js";

const [paraml, expression, ...options] = process.argv.slice(2);
const redraws = 9;

/** Runs in the page. Choosing the view that is open fetches and draws its pictures again. */
async function timeRedraw() {
  const picture = document.querySelector(".enlarged");
  const began = performance.now();
  await new Promise((done) => {
    new MutationObserver(() => picture.ariaBusy === "false" && done())
      .observe(picture, { attributes: true });
    document.querySelector("#views .switcher button").click();
  });
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - began;
}

const bench = await Bench.start(paraml);
try {
  await debug(bench, options, async (user) => {
    await user.page.locator(".number.statement").last().click();
    await user.page.locator(".breakpoint").waitFor();
    await user.press("r");
    for (const close of (await user.page.getByTitle("Close").all()).reverse()) {
      await close.click();
    }
    await (await user.draw(expression)).getByTitle("Fill the window").click();
    await user.idle();
    assert.doesNotMatch(await user.legendOf(expression), /Shows 1/);
    const times = [];
    while (times.length < redraws) {
      times.push(await user.page.evaluate(timeRedraw));
    }
    console.log(times.sort((one, other) => one - other)[(redraws - 1) / 2].toFixed(0));
  }, { viewport: { width: 1400, height: 1260 } });
} finally {
  await bench.stop();
}
