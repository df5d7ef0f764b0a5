// Starts the built program and a headless Chromium for a test, and stops both after it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import axe from "axe-core";
import { chromium } from "playwright-core";

/** @typedef {import("node:test").TestContext} Test */
/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").Locator} Locator */

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const PROGRAM = process.env.TABLEREF ?? join(ROOT, "target/release/tableref");
/** Videos play in real time, and a loaded machine is slow, so waits are generous. They end as soon as they can. */
const PATIENCE_MILLISECONDS = Number(process.env.PATIENCE_SECONDS ?? 400) * 1000;
export const LAPTOP = { width: 1366, height: 768 };
export const PHONE = { width: 360, height: 780 };
const TV = { width: 1920, height: 1080 };

/**
 * The full path of a file or folder under `fixtures/`, which must exist.
 * @param {string} name
 */
export function fixture(name) {
  const path = join(ROOT, "fixtures", name);
  assert.ok(existsSync(path), `${path} is missing`);
  return path;
}

/**
 * Runs `tableref play` on a free port, with a home folder of its own.
 * @param {Test} test
 * @param {string[]} options Give a `--source`, so that no real camera is switched on.
 */
export async function startReferee(test, options) {
  const home = mkdtempSync(join(tmpdir(), "tableref-"));
  /** @param {string} port */
  const launch = async (port) => {
    const all = ["play", "--no-open", "--home", home, "--port", port, ...options];
    const child = spawn(PROGRAM, all, { stdio: ["ignore", "pipe", "inherit"] });
    const exited = once(child, "exit");
    for await (const line of createInterface(child.stdout)) {
      const address = /http:\/\/127\S+/.exec(line)?.[0];
      if (!address) continue;
      child.stdout.resume();
      return { address, kill: () => child.kill("SIGKILL") && exited };
    }
    throw new Error("tableref ended before it served its page");
  };
  let running = await launch("0");
  test.after(async () => {
    await running.kill();
    rmSync(home, { recursive: true });
  });
  return {
    home,
    address: running.address,
    /** As `kill -9` does. */
    kill: () => running.kill(),
    /** At the same address, with the same home. */
    startAgain: async () => {
      running = await launch(new URL(running.address).port);
    },
  };
}

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((at) => join(at, name)),
  );
  return (
    process.env.CHROMIUM ?? candidates.find(existsSync) ?? assert.fail("Install chromium, or set CHROMIUM to its path.")
  );
}

/** @type {WeakMap<Test, Promise<import("playwright-core").Browser>>} */
const browsers = new WeakMap();

/** @type {WeakMap<Page, string[]>} What fails the test at its end, so that one run shows it all. */
const faultsOf = new WeakMap();
/** @type {WeakMap<Test, string[]>} */
const cameras = new WeakMap();

/**
 * Has FFmpeg write a file that lasts as long as the test, and gives its path.
 * @param {Test} test
 * @param {string[]} options
 * @param {string} name
 */
export function converted(test, options, name) {
  const folder = mkdtempSync(join(tmpdir(), "converted-"));
  test.after(() => rmSync(folder, { recursive: true }));
  execFileSync("ffmpeg", ["-v", "error", ...options, join(folder, name)]);
  return join(folder, name);
}

/**
 * Before any page is opened, gives the browser a camera that shows a video or a photo, over and over.
 * @param {Test} test
 * @param {string[]} input FFmpeg's options for it.
 */
export function fakeCamera(test, input) {
  const file = converted(test, [...input, "-r", "30", "-q:v", "3", "-pix_fmt", "yuvj420p"], "camera.mjpeg");
  cameras.set(test, [
    "--use-fake-ui-for-media-stream",
    "--use-fake-device-for-media-stream",
    `--use-file-for-fake-video-capture=${file}`,
  ]);
}

/**
 * Serves a photo as a phone's webcam app would, and gives the address.
 * @param {Test} test
 * @param {string[]} input FFmpeg's options for it.
 */
export const streamOf = async (test, input) => (await changingStream(test, input)).address;

/**
 * The same, with a way to `show` another photo.
 * @param {Test} test
 * @param {string[]} first
 */
export async function changingStream(test, first) {
  const partOf = (/** @type {string[]} */ input) => {
    const jpeg = execFileSync("ffmpeg", ["-v", "error", ...input, "-q:v", "3", "-f", "mjpeg", "-"]);
    const head = `--frame\r\nContent-Type: image/jpeg\r\nContent-Length: ${jpeg.length}\r\n\r\n`;
    return Buffer.concat([Buffer.from(head), jpeg, Buffer.from("\r\n")]);
  };
  let part = partOf(first);
  const server = createServer((_, response) => {
    response.writeHead(200, { "content-type": "multipart/x-mixed-replace; boundary=frame" });
    const timer = setInterval(() => response.write(part), 100);
    response.on("close", () => clearInterval(timer));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close().closeAllConnections());
  return {
    address: `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/video`,
    show: (/** @type {string[]} */ input) => {
      part = partOf(input);
    },
  };
}

/**
 * A phone's link, as this computer reaches it.
 * @param {string} link
 */
export const onLoopback = (link) => Object.assign(new URL(link), { hostname: "127.0.0.1" }).href;

/**
 * Opens a page. The test fails if the page throws, or asks any other server for anything.
 * What the page speaks is collected in `spoken`.
 * @param {Test} test
 * @param {string} address
 * @param {{width: number, height: number}} [viewport]
 * @param {string} [locale]
 */
export async function openPage(test, address, viewport = LAPTOP, locale = "en-GB") {
  if (!browsers.has(test)) {
    const launched = chromium.launch({
      executablePath: findChromium(),
      args: ["--disable-gpu", "--disable-quic", ...(cameras.get(test) ?? [])],
    });
    browsers.set(test, launched);
    test.after(async () => (await launched).close());
  }
  const page = await /** @type {import("playwright-core").Browser} */ (await browsers.get(test)).newPage({
    viewport,
    locale,
    ignoreHTTPSErrors: true,
  });
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  /** @type {string[]} */
  const faults = [];
  faultsOf.set(page, faults);
  page.on("pageerror", (error) => faults.push(String(error.stack)));
  page.on("request", (request) => {
    const url = new URL(request.url());
    if (url.protocol.startsWith("http") && url.origin !== new URL(address).origin) faults.push(`asked for ${url}`);
  });
  test.after(() => assert.deepEqual(faults, []));

  /** @type {string[]} */
  const spoken = [];
  await page.exposeFunction("heard", (/** @type {string} */ text) => spoken.push(text));
  await page.addInitScript(
    "speechSynthesis.getVoices = () => []; speechSynthesis.speak = ({ text }) => text && heard(text);",
  );
  await page.goto(address);
  return Object.assign(page, { spoken });
}

/**
 * With `SCREENSHOTS=FOLDER`, saves the screen as it is on a phone, a laptop and a TV. It always checks that nothing
 * sticks out of the screen or of its button, and that axe-core finds no fault.
 * @param {Page} page
 * @param {string} name
 */
export async function checkScreen(page, name) {
  const [own, faults] = [page.viewportSize() ?? LAPTOP, faultsOf.get(page) ?? assert.fail("openPage did not open it")];
  for (const [size, viewport] of Object.entries({ phone: PHONE, laptop: LAPTOP, tv: TV })) {
    await page.setViewportSize(viewport);
    const folder = process.env.SCREENSHOTS;
    if (folder) {
      mkdirSync(folder, { recursive: true });
      await page.screenshot({ path: join(folder, `${name}-${size}.png`), fullPage: true, animations: "disabled" });
    }
    const width = await page.evaluate(() => document.documentElement.scrollWidth);
    if (width > viewport.width) faults.push(`${name} is ${width} pixels wide on a ${size}`);
    const bursting = await page.evaluate(() =>
      [...document.querySelectorAll("button, .button, nav a")]
        .filter((it) => it.scrollWidth > it.clientWidth + 1)
        .map((it) => it.textContent),
    );
    faults.push(...bursting.map((text) => `${name} on a ${size}: "${text}" sticks out of its button`));
  }
  await page.setViewportSize(own);
  await page.evaluate(`globalThis.axe ?? (() => { ${axe.source} })(); 0`);
  /** @type {axe.AxeResults} */
  const { violations } = await page.evaluate(
    `axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"] })`,
  );
  for (const { id, nodes } of violations)
    faults.push(...nodes.map((it) => `${name}, ${id}: ${it.html} ${it.failureSummary}`));
}

/** Longer than the gap within which the page takes two presses for a double tap. */
const DELIBERATE_MILLISECONDS = 650;
/** @type {WeakMap<Page, {time: number, key?: string, x: number, y: number}>} */
const lastPresses = new WeakMap();

/**
 * Waits as a person would who presses in the same place again, and means something else by it.
 * @param {Page} page
 * @param {{key?: string, x: number, y: number}} next
 * @param {() => Promise<void>} act
 */
async function deliberately(page, next, act) {
  const last = lastPresses.get(page);
  if (last && last.key === next.key && Math.hypot(last.x - next.x, last.y - next.y) < 100)
    await page.waitForTimeout(Math.max(0, last.time + DELIBERATE_MILLISECONDS - Date.now()));
  await act();
  lastPresses.set(page, { ...next, time: Date.now() });
}

/** @param {Locator} control */
export async function middleOf(control) {
  // A trial click would reach the page's guard against double taps.
  await control.and(control.page().locator(":not(:disabled)")).hover();
  return control.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  });
}

/** @param {Locator} control */
export const tap = async (control) => deliberately(control.page(), await middleOf(control), () => control.click());

/** @type {(within: Page | Locator, name: string) => Promise<void>} */
export const press = (within, name) => tap(within.getByRole("button", { name, exact: true }));

/** @type {(within: Page | Locator, name: string) => Promise<void>} */
export const follow = (within, name) => tap(within.getByRole("link", { name }));

/** @type {(page: Page, key: string) => Promise<void>} */
export const pressKey = (page, key) => deliberately(page, { key, x: 0, y: 0 }, () => page.keyboard.press(key));

/** A webcam's number that no computer has. */
export const NO_CAMERA = ["--source", "9999"];

/**
 * Waits until the page shows these scores, and fails with what it shows instead.
 * @param {Page} page
 * @param {string[]} scores
 */
export async function expectScores(page, scores) {
  const shown = page.locator(":is(.player > header, .team-head, .ranking > li) > .points");
  const deadline = Date.now() + PATIENCE_MILLISECONDS / 10;
  while (String(await shown.allTextContents()) !== String(scores) && Date.now() < deadline)
    await page.waitForTimeout(50);
  assert.deepEqual(await shown.allTextContents(), scores);
}
