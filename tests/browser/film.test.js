// A phone as the camera, over HTTPS, with Chromium's fake camera.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { get } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";
import {
  checkScreen,
  expectScores,
  fakeCamera,
  fixture,
  follow,
  NO_CAMERA,
  onLoopback,
  openPage,
  PHONE,
  press,
  startReferee,
  streamOf,
  tap,
} from "./harness.js";

test("Ubongo is played through a phone's camera, which loses its connection in mid-round", async (t) => {
  const shown = (/** @type {string} */ name, /** @type {string} */ seconds) => [
    "-loop",
    "1",
    "-t",
    seconds,
    "-i",
    fixture(`ubongo/junior.${name}.jpg`),
  ];
  fakeCamera(t, [...shown("empty", "6"), ...shown("valid", "4"), "-filter_complex", "concat"]);
  const referee = await startReferee(t, NO_CAMERA);
  const page = await openPage(t, `${referee.address}#new/ubongo`);
  await press(page, "Remove Elephant");
  await page.getByLabel("The one from the box").check();
  await press(page, "Let's play");
  await page.getByRole("combobox").selectOption({ label: "A phone, by its browser" });
  await press(page, "Let phones in");
  const link = onLoopback(await page.locator(".address").innerText());
  await checkScreen(page, "camera-code");

  const phone = await openPage(t, link, PHONE);
  await phone.getByText("The referee sees this. One board is in view.").waitFor();
  await checkScreen(phone, "film");
  await page.getByRole("dialog").waitFor({ state: "detached" });

  await phone.context().setOffline(true);
  await phone.getByText("The referee does not answer").waitFor();
  await page.getByText("No picture comes from the phone").waitFor();
  await press(page, "Start");
  await page.getByRole("button", { name: "Time's up", exact: true, disabled: false }).waitFor();
  await expectScores(page, ["0"]);
  await phone.context().setOffline(false);
  await page.locator(".finished").waitFor();
  await expectScores(page, ["1"]);

  await press(page, "Start");
  await phone.context().setOffline(true);
  await page.getByText("The clock is waiting for the camera.").waitFor();
  await phone.context().setOffline(false);
  await page.getByText("The clock is waiting for the camera.").waitFor({ state: "detached" });
});

/**
 * A deck of one card: the monument in `roof.jpg`.
 * @param {import("node:test").TestContext} t
 */
function roofDeck(t) {
  const deck = mkdtempSync(join(tmpdir(), "deck-"));
  t.after(() => rmSync(deck, { recursive: true }));
  writeFileSync(join(deck, "roof.toml"), readFileSync(fixture("uggtect/roof.card.toml")));
  return deck;
}

/**
 * @param {import("node:test").TestContext} t
 * @param {string[]} options
 */
async function singleTeam(t, options) {
  const referee = await startReferee(t, [...options, "--deck", roofDeck(t)]);
  const page = await openPage(t, `${referee.address}#new/uggtect`);
  await page.getByLabel("Single team").check();
  await press(page, "Let's play");
  return { referee, page };
}

test("Ugg-Tect is played through a phone's camera, and no claim is judged on an old frame", async (t) => {
  fakeCamera(t, ["-i", fixture("uggtect/roof.jpg")]);
  const { page } = await singleTeam(t, ["--source", "browser", "--lan"]);
  await press(page, "Show the code");
  const phone = await openPage(t, onLoopback(await page.locator(".address").innerText()), PHONE);
  await page.getByAltText("What the referee sees").waitFor();
  await press(page, "Draw a card");

  await phone.context().setOffline(true);
  await page.getByText("The clock is waiting for the camera.").waitFor();
  await press(page, "Ugg-tect!");
  await page.getByRole("heading", { name: "Is it right?" }).waitFor();
  await expectScores(page, ["0"]);
  await phone.context().setOffline(false);
  await press(page, "Look again");
  await page.getByRole("heading", { name: "Right!" }).waitFor();
  await expectScores(page, ["3"]);
});

test("a phone joins as the second camera, and settles a claim that the first leaves unsure", async (t) => {
  const roof = ["-i", fixture("uggtect/roof.jpg")];
  fakeCamera(t, roof);
  const arm = ["-vf", "drawbox=x=690:y=225:w=590:h=110:color=0xc8906c:t=fill"];
  const { referee, page } = await singleTeam(t, ["--source", await streamOf(t, [...roof, ...arm]), "--record"]);
  await page.getByAltText("What the referee sees").waitFor();
  for (const name of ["Draw a card", "Ugg-tect!", "Second camera"]) await press(page, name);
  await page.getByRole("combobox").selectOption({ label: "A phone, by its browser" });
  await press(page, "Let phones in");
  const phone = await openPage(t, onLoopback(await page.locator(".address").innerText()), PHONE);
  await phone.getByText("This is the referee's second camera.").waitFor();
  await page.locator(".address").waitFor({ state: "detached" });
  await page.getByRole("dialog").getByAltText("What the second camera sees").waitFor();
  await checkScreen(page, "second-camera");
  await press(page, "Done");
  await expectScores(page, ["0"]);
  await press(page, "Look again");
  await page.getByRole("heading", { name: "Right!" }).waitFor();
  await expectScores(page, ["3"]);

  await follow(page, "Camera");
  await page.getByAltText("What the second camera sees").waitFor();
  await checkScreen(page, "two-cameras");
  await page.getByRole("combobox", { name: "Second camera" }).selectOption({ label: "None" });
  await phone.getByText("Another camera is in use.").waitFor();
  await follow(page, "Review");
  await tap(page.locator(".saved-game").getByRole("link"));
  await page.getByLabel("Second camera").check();
  const [game] = readdirSync(join(referee.home, "games")).filter((name) => name.endsWith("uggtect"));
  for (const video of ["video-1.mkv", "second-video-1.mkv"])
    assert.ok(statSync(join(referee.home, "games", game, video)).size > 10_000, video);
});

test("a monument is judged through this computer's own browser, with no phones let in", async (t) => {
  fakeCamera(t, ["-i", fixture("uggtect/roof.jpg")]);
  const { referee, page } = await singleTeam(t, ["--source", "browser"]);
  await press(page, "Show the code");
  await press(page, "Or use this computer's browser");
  await page.getByAltText("What the referee sees").waitFor();
  for (const name of ["Draw a card", "Ugg-tect!"]) await press(page, name);
  await page.getByRole("heading", { name: "Right!" }).waitFor();
  assert.deepEqual(await (await fetch(`${referee.address}api/links`)).json(), []);
});

test("a script can check the certificate, which outlasts a restart, and needs a key", async (t) => {
  const referee = await startReferee(t, [...NO_CAMERA, "--lan"]);
  const links = async () => (await (await fetch(`${referee.address}api/links`)).json())[0];
  await links();
  const ca = readFileSync(join(referee.home, "certificate.pem"));
  await referee.kill();
  await referee.startAgain();
  const { phone, camera } = await links();
  /** @type {(route: string, link: {link: string}) => Promise<number>} */
  const status = async (route, { link }) =>
    (await once(get(new URL(route, onLoopback(link)), { ca }), "response"))[0].resume().statusCode;
  const asked = [status("api/v1/state", phone), status("api/v1/state", camera), status("/api/v1/state", phone)];
  assert.deepEqual(await Promise.all(asked), [200, 403, 403]);
});
