// The debugger's server and its answers, without a browser. Usage: node THIS PARAML
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import net from "node:net";
import { test } from "node:test";
import { startDebugger } from "./debugging.js";
import { Bench } from "./harness.js";

const bench = await Bench.start(process.argv[2], { browses: false });
bench.write("count.l", `A := POSITION * 1103515245 + 12345; B := POSITION % 7 - 3; X := 0;
while N < 700 do
  N := N + 1
end;
X := 1 / B
`);
const server = await startDebugger(bench, ["--grid", "4x8", "count.l"]);
const { port, pathname: token, host } = new URL(server.address);

async function request(path, { body, ...options } = {}) {
  const sent = http.request({ host: "127.0.0.1", port, path, ...options }).end(body);
  const [reply] = await once(sent, "response");
  const bytes = Buffer.concat(await reply.toArray());
  return { status: reply.statusCode, headers: reply.headers, bytes, text: `${bytes}` };
}

const post = (question, options) => request(
  `${token}ask`, { method: "POST", body: JSON.stringify(question), ...options });

async function ask(name, details) {
  const { status, text } = await post({ ask: name, ...details });
  assert.equal(status, 200, text);
  return JSON.parse(text);
}

async function move(motion) {
  await ask("resume", { motion, process: "" });
  for (;;) {
    const state = await ask("state", { outputVersion: 0 });
    if (state.kind !== 0) {
      return state;
    }
  }
}

const everything = [{ first: 0, step: 1, count: 4 }, { first: 0, step: 1, count: 8 }];
const picture = (expression, ranges = everything) => post(
  { ask: "picture", process: "", frame: 0, expression, shape: [4, 8], fold: 0, ranges });

async function values(expression, ranges) {
  const { status, text, bytes } = await picture(expression, ranges);
  assert.equal(status, 200, text);
  const samples = new Uint8Array(bytes.subarray(bytes.indexOf("\n") + 1));
  return [...text.startsWith("bool") ? samples : new Float64Array(samples.buffer)];
}

async function set(name, text) {
  const { id } = (await ask("globals")).find((variable) => variable.name === name);
  await ask("set", { value: id, text });
}

await test("it listens on loopback only", () => {
  const ending = `:${Number(port).toString(16).toUpperCase().padStart(4, "0")}`;
  const listening = fs.readFileSync("/proc/net/tcp", "utf8").split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([, local, , state]) => state === "0A" && local.endsWith(ending));
  assert.deepEqual(listening.map(([, local]) => local), [`0100007F${ending}`]);
});

await test("a request without the token is refused", async () => {
  assert.match(token, /^\/[0-9a-f]{32}\/$/);
  const wrong = token.replace(/.\/$/, (end) => (end === "0/" ? "1/" : "0/"));
  for (const start of ["/", "//", wrong, `${token.slice(0, -2)}/`, `/x${token}`]) {
    for (const path of ["", "events", "debug/page/main.js"]) {
      assert.equal((await request(start + path)).status, 403, start + path);
    }
    const body = JSON.stringify({ ask: "resume", motion: "in", process: "" });
    assert.equal((await request(`${start}ask`, { method: "POST", body })).status, 403);
  }
  assert.equal((await ask("state", { outputVersion: 0 })).steps, 0);
});

await test("so is one with a foreign Host or Origin", async () => {
  const statusWith = async (headers) => (await post({ ask: "program" }, { headers })).status;
  for (const Host of ["site.test", `site.test:${port}`, `localhost.site.test:${port}`,
                      `127.0.0.1:${port}.site.test`]) {
    assert.equal(await statusWith({ Host }), 403, Host);
    assert.equal(await statusWith({ Host, Origin: `http://${Host}` }), 403, Host);
  }
  for (const Origin of ["http://site.test", "null", "", "http://127.0.0.1:1", `https://${host}`]) {
    assert.equal(await statusWith({ Origin }), 403, Origin);
  }
  assert.equal(await statusWith({ Origin: `http://${host}` }), 200);
  assert.equal(await statusWith({ Host: "localhost:8000", Origin: "http://localhost:8000" }), 200);
});

await test("the page allows only its own scripts, and only its own files are served", async () => {
  const { status, headers } = await request(token);
  assert.equal(status, 200);
  assert.match(headers["content-security-policy"], /^default-src 'none'; script-src 'self';/);
  assert.equal((await request(`${token}../count.l`)).status, 404);
  assert.equal((await request(`${token}ask`)).status, 405);
});

await test("a request that is too long, or makes no sense, harms nothing", async () => {
  assert.equal((await post({ ask: "x".repeat(100000) })).status, 413);
  assert.equal((await request(token, { headers: { Filler: "x".repeat(100000) } })).status, 413);
  for (const body of ["", "{", "[".repeat(60000), "{}", '{"ask":"nothing"}', '{"ask":"parts"}',
                      '{"ask":"set","value":99999,"text":"1"}']) {
    assert.equal((await request(`${token}ask`, { method: "POST", body })).status, 400);
  }
  const socket = net.connect(port, "127.0.0.1").end("nonsense\r\n\r\n");
  assert.match(`${Buffer.concat(await socket.toArray())}`, /^HTTP\/1.1 400/);
  assert.equal((await ask("program")).name, "count.l");
});

await test("a picture's expression means what it does in L", async () => {
  await move("in");
  await move("in");
  const binaries = "* + - << >> < <= > >= == != & ^ | && ||".split(" ");
  for (const expression of [
    ...binaries.flatMap((one, index) => [
      `A ${one} B`, `A ${one} B ${binaries[(index * 5 + 3) % binaries.length]} POSITION`]),
    "B && A / B", "B ? A % B : -A", "!B + ~A - -B", "B > 0 ? 1 : B ? 2 : 3", "A & 0xFFFF0000",
    "A * A * A", "B == 0xFFFFFFFF", "POSITION % 012", "ACTIF && (POSITION == B + 3)",
  ]) {
    await set("X", expression);
    assert.deepEqual(await values(expression), await values("X"), expression);
  }
});

await test("a picture has just the elements that are asked for", async () => {
  const ranges = [{ first: 1, step: 2, count: 2 }, { first: 0, step: 3, count: 3 }];
  assert.deepEqual(await values("POSITION", ranges), [8, 11, 14, 24, 27, 30]);
  assert.deepEqual(await values("6 / B", ranges), [-3, 6, -2, NaN, 2, -6]);
  assert.deepEqual(await values("6 / B > 0", ranges), [0, 1, 0, 2, 1, 0]);
  assert.deepEqual(await values("B * 0.5 > 0.75", ranges), [0, 0, 0, 0, 1, 0]);
  for (const rows of [{ first: 4, step: 1, count: 1 }, { first: 0, step: 2 ** 63, count: 3 },
                      { first: 0, step: 0, count: 2 ** 40 }, { first: -1, step: 1, count: 2 }]) {
    assert.equal((await picture("A", [rows, ranges[1]])).status, 409);
  }
});

await test("a wrong expression is explained", async () => {
  for (const [expression, message] of [
    ["A = 1", "Equality is written ==, as in C."],
    ["A && Q", "There is no variable Q here."],
    ["(A + 1", 'Expected ")" at the end.'],
    ["A B", 'Expected an operator before "B".'],
    ["A % 1.5", "% is for integers, but is given a real."],
    ["1 + 2", "A picture needs an array of numbers or Booleans, and this names none."],
    ["(".repeat(5000), "An expression may have 1000 characters at most."],
  ]) {
    assert.equal((await picture(expression)).text, message);
  }
});

await test("L goes back through a long run and an edit, and on from a mended fault", async () => {
  const first = async (name) => (await values(name))[0];
  await move("in");
  await set("N", "100");
  const fault = await move("run");
  assert.deepEqual([fault.text, fault.place.line, fault.steps],
                   ["division by zero at element 3 (row 0, column 3)", 5, 3 + 2 * 600 + 1]);
  for (let steps = fault.steps - 1; steps >= 1140; steps -= 1) {
    assert.equal((await move("back")).steps, steps);
    assert.equal(await first("N"), 100 + Math.floor((steps - 3) / 2));
  }
  const { counts } = await ask("profile");
  assert.equal(counts.find((count) => count.place.line === 3).times, 568);

  await move("run");
  await set("B", "1");
  assert.equal((await move("run")).kind, 2);
  assert.equal(await first("X"), 1);
  await move("back");
  assert.equal(await first("B"), 1);
  await move("back");
  assert.equal(await first("B"), -3);
});

await test("what cannot be debugged ends at once, with the reason", async () => {
  bench.write("wrong.l", "X := (1");
  for (const [options, status, reason] of [
    [["--grid", "2x2", "wrong.l"], 1, /wrong\.l:1:\d+: error/],
    [["--grid", "2x2", "absent.l"], 1, /cannot read absent\.l/],
    [["--grid", "2x2", "--port", port, "count.l"], 1, /cannot listen on port \d+: Address/],
    [["--grid", "2x2", "--port", "65536", "count.l"], 2, /from 1 to 65535/],
    [["--grid", "2x2", "--stats", "count.l"], 2, /--stats does not go with debug/],
  ]) {
    const { ended, errors, address } = await startDebugger(bench, options);
    assert.deepEqual([(await ended)[0], address], [status, undefined], errors);
    assert.match(errors, reason);
  }
});

server.child.kill();
await server.ended;
await bench.stop();
