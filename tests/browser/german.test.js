// The page and the voice in German, on the narrowest phone too.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import test from "node:test";
import { GERMAN } from "../../crates/server/page/words/german.js";
import {
  checkScreen,
  expectScores,
  fixture,
  follow,
  LAPTOP,
  NO_CAMERA,
  openPage,
  PHONE,
  press,
  startReferee,
} from "./harness.js";

const LONG_NAME = "Maximiliane-Friederike von Hohenlohe";

test("each entry of the catalogue is used, and keeps its blanks", () => {
  const folder = new URL("../../crates/server/page/", import.meta.url);
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    /(?<!german)\.js$/.test(name),
  );
  const code = names.map((name) => readFileSync(new URL(name, folder), "utf8")).join();
  const blanks = (/** @type {string} */ text) => text.match(/\{\w+\}/g)?.sort();
  for (const [english, german] of Object.entries(GERMAN)) {
    assert.ok(code.includes(JSON.stringify(english)), english);
    assert.deepEqual(blanks(german), blanks(english), english);
  }
});

test("four children with long names play Ubongo in German, beside an English screen", async (t) => {
  const referee = await startReferee(t, NO_CAMERA);
  const page = await openPage(t, referee.address, LAPTOP, "de-DE");
  await follow(page, "Ubongo");
  for (let player = 2; player < 4; player++) await press(page, "Noch ein Spieler");
  for (const animal of ["Löwe", "Frosch"])
    await page.getByRole("textbox", { name: animal }).fill(`${LONG_NAME} ${animal[0]}`);
  await checkScreen(page, "de-ubongo-set-up");
  await press(page, "Los geht's");
  await page.getByText(/Kamera.*gefunden/).waitFor();
  const english = await openPage(t, referee.address, PHONE);
  await press(page, "Start");
  await press(page, "Ubongo! Eule ist fertig");
  await expectScores(page, ["0", "0", "0", "4"]);
  await english.getByRole("button", { name: "Undo the finish of Eule" }).waitFor();
  await checkScreen(page, "de-ubongo");
  await press(page, "Wertungen");
  await page.getByText("Runde 1, zugesprochen").waitFor();
  await checkScreen(page, "de-calls");
  await page.keyboard.press("Escape");
  await press(page, "Ende");
  await press(page, "Beenden und sehen, wer gewinnt");
  await page.getByRole("heading", { name: "Sieg für Eule!" }).waitFor();
  await checkScreen(page, "de-winner");
  assert.ok(page.spoken.includes("Los!"), String(page.spoken));
  assert.equal(await page.locator("html").getAttribute("lang"), "de");
});

test("a German ugg-tect gets a German card and hint, and the workshop is German too", async (t) => {
  const table = ["--source", fixture("uggtect/roof.jpg"), "--camera", fixture("uggtect/roof.camera.toml")];
  const referee = await startReferee(t, table);
  const page = await openPage(t, `${referee.address}#new/uggtect`, LAPTOP, "de-AT");
  await page.getByRole("textbox", { name: "Mammuts" }).fill(LONG_NAME);
  await page.getByLabel("Ohne Rufen").uncheck();
  await checkScreen(page, "de-uggtect-set-up");
  await press(page, "Los geht's");
  await press(page.locator(".team-0"), "Karte ziehen");
  await press(page, "Tipp");
  await press(page, "Zeig, was ich sagen soll");
  await page
    .locator(".findings")
    .getByText(/Säule|Zylinder|Dreieck|Platte|Bauwerk|Teile|Schau/)
    .first()
    .waitFor();
  await page.keyboard.press("Escape");
  await checkScreen(page, "de-uggtect");
  await page.keyboard.down("a");
  const card = await page
    .locator(".peek img.card")
    .evaluate(async (/** @type {HTMLImageElement} */ it) => (await fetch(it.src)).text());
  assert.match(card, />vorn</);
  await page.keyboard.up("a");

  await follow(page.getByRole("navigation"), "Werkstatt");
  await page.getByText("Dreieck rot").waitFor();
  await checkScreen(page, "de-workshop");
  await follow(page, "Teile messen");
  await page.getByLabel("Durchmesser").first().waitFor();
  await checkScreen(page, "de-parts");
});
