// Runs paraml, opens the page that it writes, and reads the charts as a pointer would.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

function findChromium() {
  const found = process.env.PATH.split(path.delimiter)
    .map((folder) => path.join(folder, "chromium"))
    .find((file) => fs.existsSync(file));
  assert.ok(found, "chromium is not on PATH");
  return found;
}

/** A browser, and a folder for programs and their pages. */
export class Bench {
  static async start(paraml, { browses = true } = {}) {
    const bench = new Bench();
    bench.paraml = path.resolve(paraml);
    bench.browser = browses ? await chromium.launch({
      executablePath: findChromium(),
      chromiumSandbox: process.getuid() !== 0, // It refuses to run as root.
    }) : undefined;
    bench.folder = fs.mkdtempSync(path.join(os.tmpdir(), "paraml-browser-"));
    return bench;
  }

  async stop() {
    await this.browser?.close();
    fs.rmSync(this.folder, { recursive: true });
  }

  write(name, content) {
    const file = path.join(this.folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
  }

  /** Shows `check` the report of a command. The page must make no error and no request. */
  async view([command, ...options], check) {
    const file = path.join(this.folder, "report.html");
    fs.rmSync(file, { force: true });
    const run = spawnSync(this.paraml, [command, "--report", file, ...options],
                          { cwd: this.folder, encoding: "utf8" });
    assert.equal(run.status, 0, run.stderr);
    assert.ok(fs.statSync(file).size < 10e6);

    const page = await this.browser.newPage({ viewport: { width: 1280, height: 900 } });
    const address = pathToFileURL(file).href;
    const events = [];
    page.on("pageerror", (error) => events.push(error.stack));
    page.on("console", (message) => events.push(message.text()));
    page.on("request", (request) => events.push(request.url()));
    page.setDefaultTimeout(20000);
    try {
      await page.goto(address);
      await drawn(page);
      await check(page, run);
    } finally {
      await page.close();
      assert.deepEqual(events, [address]);
    }
  }
}

/** Waits for the charts, which see a change in one frame and draw in the next. */
export function drawn(page) {
  return page.evaluate(async () => {
    for (let frame = 0; frame < 3; frame += 1) {
      await new Promise(requestAnimationFrame);
    }
  });
}

/**
 * Moves the pointer along a line across a card's chart. Gives each thing that answers, in order:
 * its tooltip's title and rows, its box, and the colour that covers most of it on the line.
 * `ends` takes the chart's width and height, and gives the line's two ends in pixels.
 */
export async function scan(page, card, ends) {
  const canvas = page.locator(`#${card} canvas`);
  const { width, height } = await canvas.boundingBox();
  return canvas.evaluate((canvas, [[x0, y0], [x1, y1]]) => {
    const tooltip = document.querySelector("#tooltip");
    const origin = canvas.getBoundingClientRect();
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    const pixels = copy.getImageData(0, 0, canvas.width, canvas.height).data;

    const things = new Map();
    const steps = Math.max(Math.abs(x1 - x0), Math.abs(y1 - y0), 1);
    for (let step = 0; step <= steps; step += 1) {
      const x = Math.floor(x0 + (x1 - x0) * step / steps);
      const y = Math.floor(y0 + (y1 - y0) * step / steps);
      const pointer = { clientX: Math.ceil(origin.x + x), clientY: Math.ceil(origin.y + y) };
      canvas.dispatchEvent(new MouseEvent("mousemove", { ...pointer, bubbles: true }));
      if (tooltip.hidden) {
        continue;
      }
      const { style } = canvas.nextElementSibling;
      if (!things.has(style.cssText)) {
        const rows = [...tooltip.querySelectorAll("tr")];
        const [left, top, width, height] =
          [style.left, style.top, style.width, style.height].map(parseFloat);
        things.set(style.cssText, {
          title: tooltip.firstChild.textContent,
          rows: Object.fromEntries(rows.map((row) => [...row.cells].map((td) => td.textContent))),
          box: { left, top, width, height },
          colours: [],
        });
      }
      const offset = 4 * (y * canvas.width + x);
      things.get(style.cssText).colours.push([...pixels.slice(offset, offset + 3)]);
    }
    return [...things.values()].map(({ colours, ...thing }) => {
      const count = (colour) => colours.filter((other) => `${other}` === `${colour}`).length;
      const colour = colours.reduce((best, next) => (count(next) > count(best) ? next : best));
      return { ...thing, colour };
    });
  }, ends(width, height));
}

export const across = (y) => (width) => [[0, y], [width - 1, y]];
export const down = (x) => (_, height) => [[x, 0], [x, height - 1]];
export const diagonal = (width, height) => [[0, 0], [width - 1, height - 1]];

export const lightness = ({ colour: [red, green, blue] }) => red + green + blue;
export const titles = (things) => things.map((thing) => thing.title);

/** The number at the start of a text such as "1,234 ns". */
export const numberIn = (text) => parseFloat(text.replaceAll(",", ""));

/** The text of each cell of each row of a card's table. */
export function tableOf(page, card) {
  return page.locator(`#${card} tbody tr`).evaluateAll(
    (rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
}
