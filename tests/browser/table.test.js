// What an evening at the table needs besides the calls: clear forms, a screen that stays on, and the opponents' say.

import assert from "node:assert/strict";
import test from "node:test";
import { checkScreen, expectScores, fixture, follow, NO_CAMERA, openPage, press, startReferee } from "./harness.js";

test("a form says what is wrong beside the field, and keeps what was typed", async (t) => {
  const referee = await startReferee(t, NO_CAMERA);
  const page = await openPage(t, `${referee.address}#new/ubongo`);
  await page.getByRole("textbox", { name: "Lion" }).fill("Zoë");
  await page.getByLabel("Seconds in the hourglass").fill("0");
  await press(page, "Let's play");
  assert.equal(await page.locator("input:focus + .complaint").innerText(), "Give a whole number from 5 to 600.");
  await checkScreen(page, "form-complaint");
  await page.getByLabel("Seconds in the hourglass").fill("30");
  assert.equal(await page.locator(".complaint").count(), 0);
  await press(page, "Let's play");
  await page.locator(".player", { hasText: "Zoë" }).waitFor();

  await page.getByRole("combobox").selectOption({ label: "A phone's webcam app…" });
  await page.getByLabel("Address").fill("the kitchen");
  await press(page, "Use it");
  assert.match(await page.locator("input + .complaint").innerText(), /no camera/);
  assert.equal(await page.getByLabel("Address").inputValue(), "the kitchen");
  await page.keyboard.press("Escape");

  await follow(page, "Dispute");
  await press(page, "Judge it");
  assert.match(await page.locator(".complaint").innerText(), /add a photo/);
});

test("the screen is kept awake while a game is played, and no longer", async (t) => {
  const referee = await startReferee(t, NO_CAMERA);
  const page = await openPage(t, `${referee.address}#new/uggtect`);
  await page.evaluate(
    `globalThis.held = 0; navigator.wakeLock.request = async () => (held++, { release: () => held-- }); 0`,
  );
  await press(page, "Let's play");
  await page.locator(".team-0").waitFor();
  assert.equal(await page.evaluate("held"), 1);
  await press(page, "Stop");
  await press(page, "End it and see who wins");
  await page.locator(".winners").waitFor();
  assert.equal(await page.evaluate("held"), 0);
});

test("where the opponents vote first, the camera judges only after a protest", async (t) => {
  const table = ["--source", fixture("uggtect/roof.jpg"), "--camera", fixture("uggtect/roof.camera.toml")];
  const referee = await startReferee(t, table);
  const page = await openPage(t, `${referee.address}#new/uggtect`);
  await page.getByLabel("No claims").uncheck();
  await page.getByLabel("The opponents vote first").check();
  await press(page, "Let's play");
  for (const name of ["Draw a card", "Ugg-tect!"]) await press(page.locator(".team-0"), name);
  await page.getByRole("heading", { name: "Does anybody protest?" }).waitFor();
  await checkScreen(page, "uggtect-any-protest");
  const { points } = (await (await fetch(`${referee.address}api/state`)).json()).game.play.teams[0].card;
  await press(page, "No, it is right");
  await expectScores(page, [String(points), "0"]);

  for (const name of ["Draw a card", "Ugg-tect!"]) await press(page.locator(".team-0"), name);
  await press(page, "We protest");
  await page.getByRole("heading", { name: /^Not (right|sure)$/ }).waitFor();
  await checkScreen(page, "uggtect-after-protest");
});
