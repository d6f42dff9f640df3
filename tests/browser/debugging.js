// Starts `paraml debug`, and works its page as a user would.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { drawn } from "./harness.js";

export const example = (name) => fileURLToPath(new URL(`../../examples/${name}`, import.meta.url));

/** A running debugger, with what it has written to standard error. */
export async function startDebugger({ paraml, folder }, options) {
  const child = spawn(paraml, ["debug", ...options], { cwd: folder, stdio: "pipe" });
  const server = { child, errors: "", ended: once(child, "close") };
  child.stdout.resume();
  const printed = new Promise((resolve) => child.stderr.on("data", (bytes) => {
    server.errors += bytes;
    server.address ??= server.errors.match(/(http:\S+)\n/)?.[1];
    if (server.address) {
      resolve();
    }
  }));
  await Promise.race([printed, server.ended]);
  return server;
}

/** The ids of the OS processes that a debugger has started. */
export function cellsOf({ child }) {
  const { stdout } = spawnSync("pgrep", ["-P", `${child.pid}`], { encoding: "utf8" });
  return stdout.split("\n").filter(Boolean);
}

export class User {
  constructor(page, server) {
    this.page = page;
    this.server = server;
  }

  /** Does something, and waits until the page shows the stop or the edit that it leads to. */
  async settle(act) {
    const before = await this.page.evaluate(() => document.body.dataset.shown);
    await act();
    await this.page.waitForFunction((old) => document.body.dataset.shown !== old, before);
    await this.idle();
  }

  async idle() {
    await drawn(this.page);
    await this.page.waitForFunction(() => !document.querySelector("[aria-busy=true]"));
    await drawn(this.page);
  }

  press(key) {
    return this.settle(() => this.page.keyboard.press(key));
  }

  text(selector) {
    return this.page.locator(selector).innerText();
  }

  /** The text of each match, on one line. */
  async texts(selector) {
    const texts = await this.page.locator(selector).allInnerTexts();
    return texts.map((text) => text.replace(/\s+/g, " ").trim());
  }

  line(text) {
    return this.page.locator(".line", { hasText: text }).first();
  }

  async toggleBreakpoint(text) {
    const count = await this.page.locator(".breakpoint").count();
    await this.line(text).locator(".number").click();
    await this.page.waitForFunction(
      (old) => document.querySelectorAll(".breakpoint").length !== old, count);
  }

  async runTo(text) {
    await this.toggleBreakpoint(text);
    await this.press("r");
  }

  variable(name) {
    const label = this.page.locator(".name").getByText(name, { exact: true });
    return this.page.locator("#variables .variable", { has: label }).first();
  }

  valueOf(name) {
    return this.variable(name).locator(".value").innerText();
  }

  /** Types a new value in a row of the variables, or of a picture's inspector. */
  async set(row, text) {
    await row.locator(".settable").click();
    await this.page.keyboard.type(text);
    await this.press("Enter");
  }

  picture(expression) {
    const title = this.page.locator("header code").getByText(expression, { exact: true });
    return this.page.locator(".picture", { has: title });
  }

  async draw(expression) {
    await this.page.locator(".asker input").fill(expression);
    await this.page.keyboard.press("Enter");
    await this.idle();
    return this.picture(expression);
  }

  async legendOf(expression) {
    return (await this.picture(expression).locator(".legend").innerText()).replace(/\s+/g, " ");
  }

  /**
   * Passes the pointer over all of a picture. Gives each element that answers, under its indices:
   * the text of its value, a point within it, and its colour there.
   */
  elementsOf(expression) {
    return this.picture(expression).locator("canvas").evaluate((canvas) => {
      const tooltip = document.querySelector("#tooltip");
      const origin = canvas.getBoundingClientRect();
      const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
      copy.drawImage(canvas, 0, 0);
      const pixels = copy.getImageData(0, 0, canvas.width, canvas.height).data;
      const answers = (x, y) => {
        canvas.dispatchEvent(new MouseEvent("mousemove", {
          clientX: Math.ceil(origin.x + x), clientY: Math.ceil(origin.y + y), bubbles: true }));
        return !tooltip.hidden;
      };
      for (let x = 0; x < origin.width && !answers(x, 0.55 * x);) {
        x += 1;
      }
      const { style } = canvas.nextElementSibling;
      const [left, top, width, height] =
        [style.left, style.top, style.width, style.height].map(parseFloat);

      // Each is read near its corner, clear of any text.
      const found = {};
      for (let y = top + 2; answers(left + 2, y); y += height) {
        for (let x = left + 2; answers(x, y); x += width) {
          const offset = 4 * (Math.floor(y) * canvas.width + Math.floor(x));
          found[tooltip.querySelector("td:last-child").textContent] = {
            text: tooltip.firstChild.textContent,
            position: { x: x + 1, y: y + 1 },
            colour: [...pixels.slice(offset, offset + 3)],
          };
        }
      }
      return found;
    });
  }
}

/** Gives `use` the page at its first stop. That must make no error, and ask no other server. */
export async function debug(bench, options, use, settings = {}) {
  const server = await startDebugger(bench, options);
  assert.ok(server.address, server.errors);
  const page = await bench.browser.newPage({ viewport: { width: 1440, height: 860 }, ...settings });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  // The browser logs each refusal, and the end of the server.
  page.on("console", (message) => /status of 409|net::ERR/.test(message.text()) ||
                                  faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(server.address) ||
                                  faults.push(request.url()));
  page.setDefaultTimeout(30000);
  try {
    const user = new User(page, server);
    await user.settle(() => page.goto(server.address));
    await use(user);
  } finally {
    await page.close();
    server.child.kill();
    await server.ended;
    assert.deepEqual(faults, []);
  }
}
