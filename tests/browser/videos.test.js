// Disputes from a video, and checking a recorded game.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import test from "node:test";
import { checkScreen, converted, fixture, LAPTOP, NO_CAMERA, openPage, press, startReferee, tap } from "./harness.js";

/** @typedef {import("./harness.js").Page} Page */

/**
 * @param {Page} page
 * @param {string} path
 */
async function drop(page, path) {
  const dataTransfer = await page.evaluateHandle(
    ([name, base64]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name));
      return transfer;
    },
    [basename(path), readFileSync(path, "base64")],
  );
  await page.locator("h1").dispatchEvent("drop", { dataTransfer });
}

/**
 * @param {Page} page
 * @param {string} home
 * @param {number} count
 */
async function untilVideosKept(page, home, count) {
  const kept = () => readdirSync(join(home, "videos-being-judged")).length;
  for (let tries = 0; kept() !== count && tries < 200; tries++) await page.waitForTimeout(50);
  assert.equal(kept(), count);
}

/**
 * What is written on the pictures that the page makes from now on. axe-core writes on small ones of its own.
 * @param {Page} page
 */
async function writing(page) {
  /** @type {string[]} */
  const written = [];
  await page.exposeFunction("wrote", (/** @type {string} */ text) => written.push(text));
  await page.evaluate(`const { prototype } = CanvasRenderingContext2D, { fillText } = prototype;
    prototype.fillText = function (text, ...rest) { this.canvas.width > 1000 && wrote(text); fillText.call(this, text, ...rest); }; 0`);
  return written;
}

test("a dropped video is sent, cancelled, sent again, judged, saved and forgotten", async (t) => {
  const referee = await startReferee(t, NO_CAMERA);
  const page = await openPage(t, `${referee.address}#dispute`);
  const written = await writing(page);
  const clip = converted(t, ["-loop", "1", "-i", fixture("ubongo/junior.gap.jpg"), "-t", "2", "-q:v", "2"], "try.avi");
  await page.getByRole("button", { name: "Judge it" }).waitFor();
  const network = await page.context().newCDPSession(page);
  /** @param {number} uploadThroughput */
  const limit = (uploadThroughput, latency = 0) =>
    network.send("Network.emulateNetworkConditions", {
      offline: false,
      latency,
      downloadThroughput: -1,
      uploadThroughput,
    });
  await network.send("Network.enable");
  await limit(20_000);
  await drop(page, clip);
  await page.locator("progress[value]").waitFor();
  await press(page, "Judge it");
  const clipHeight = async () => (await page.locator(".clip").boundingBox())?.height;
  const whileSending = await clipHeight();
  await checkScreen(page, "dispute-sending");
  await press(page, "Cancel");
  await untilVideosKept(page, referee.home, 0);
  // Cancelled once more, when it has arrived and the answer is on its way.
  await limit(-1, 2000);
  await drop(page, clip);
  await untilVideosKept(page, referee.home, 1);
  await tap(page.getByRole("button", { name: /^(Cancel|Remove try.avi)$/ }));
  await untilVideosKept(page, referee.home, 0);
  await limit(-1);

  await page
    .locator("input[type=file]")
    .first()
    .setInputFiles({ name: "notes.mp4", mimeType: "video/mp4", buffer: Buffer.from("eggs") });
  await page.getByText("notes.mp4: this is not a video").waitFor();
  await drop(page, clip);
  await drop(page, clip);
  await press(page, "Judge it");
  await page.getByRole("heading", { name: "Not right" }).waitFor();
  assert.equal(await clipHeight(), whileSending);
  await checkScreen(page, "dispute-video");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save the picture").click()]);
  assert.equal(readFileSync(await download.path()).readUInt16BE(), 0xffd8);
  assert.match(written.join("\n"), /^Not right\n.*not covered.*\nUbongo · at 0:01 in the video · .*\d{4}, \d\d:\d\d$/);
  await tap(page.getByRole("link", { name: "Review" }));
  await untilVideosKept(page, referee.home, 0);
});

test("a recorded game of Ubongo is checked, and its players are named", async (t) => {
  const referee = await startReferee(t, NO_CAMERA);
  const page = await openPage(t, `${referee.address}#review`);
  const written = await writing(page);
  await tap(page.getByRole("link", { name: "Check a video of a game" }));
  await press(page, "Judge it");
  await page.getByText("First add the video of the game.").waitFor();
  await page.locator("input[type=file]").setInputFiles(fixture("demo/ubongo.mp4"));
  await page.getByLabel("Seconds in the hourglass").fill("15");
  await press(page, "Judge it");
  await page.getByRole("progressbar", { name: "Watching the game" }).waitFor();
  await press(page, "Cancel");
  await page.getByText("The verdict will be here").waitFor();
  await press(page, "Judge it");
  await page.getByRole("textbox", { name: "Lion" }).fill("Zoë <b>");
  assert.deepEqual(await page.locator(".name-row .points").allTextContents(), ["10", "7"]);
  await page.getByRole("heading", { name: "Victory for Zoë <b>!" }).waitFor();
  await checkScreen(page, "recording-ubongo");
  await tap(page.getByRole("button", { name: "Show Zoë <b>: Right!" }).first());
  await page.getByText("Save the picture").waitFor();
  assert.match(written.join("\n"), /Zoë <b> · Ubongo · Round \d · at \d:\d\d in the video/);
  await checkScreen(page, "recording-picture");
});

test("a recorded game of Ugg-Tect is checked in German, with its cards", async (t) => {
  const equipment = ["--deck", fixture("demo/uggtect.deck"), "--parts", fixture("demo/uggtect.parts.toml")];
  const referee = await startReferee(t, [...NO_CAMERA, ...equipment, "--camera", fixture("demo/uggtect.camera.toml")]);
  const page = await openPage(t, `${referee.address}#dispute/uggtect/game`, LAPTOP, "de-DE");
  await page.locator("input[type=file]").setInputFiles(fixture("demo/uggtect.mp4"));
  await press(page, "Prüfen");
  await page.getByRole("heading", { name: /^Sieg für/ }).waitFor();
  await checkScreen(page, "de-recording-uggtect");
  await tap(page.getByRole("button", { name: /Richtig/ }).first());
  await page.locator(".keepsake").waitFor();
  await checkScreen(page, "de-recording-picture");
});
