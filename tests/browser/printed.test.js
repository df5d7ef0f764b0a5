// The first evening: printed cards, and parts that nobody has measured.

import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";
import {
  changingStream,
  checkScreen,
  converted,
  expectScores,
  fixture,
  follow,
  NO_CAMERA,
  openPage,
  press,
  startReferee,
  streamOf,
  tap,
} from "./harness.js";

test("a dispute is settled from two photos in an empty home, and the parts' sizes are kept", async (t) => {
  const referee = await startReferee(t, NO_CAMERA);
  const page = await openPage(t, `${referee.address}#dispute/uggtect`);
  const files = page.locator("input[type=file]");
  await files.nth(0).setInputFiles(fixture("uggtect/odd-sizes.jpg"));
  await press(page, "Judge it");
  await page.getByText("First add a photo of the card").waitFor();
  await files.nth(1).setInputFiles(fixture("uggtect/odd-sizes.print.jpg"));
  await press(page, "Judge it");
  assert.equal(await page.locator("h2.verdict").textContent(), "Right!");
  await page.getByText("As I read it").waitFor();
  assert.equal(await page.getByText("I have learnt the sizes").count(), 1);
  await checkScreen(page, "dispute-printed");
  assert.ok(existsSync(join(referee.home, "learnt-parts.toml")));

  await files.nth(1).setInputFiles(fixture("ubongo/nine-tiles.jpg"));
  await page.getByText("The verdict will be here").waitFor();
  await press(page, "Judge it");
  assert.equal(await page.locator("h2.verdict").textContent(), "Not sure");
  await follow(page.getByRole("navigation"), "Workshop");
  await page.getByText("The referee has learnt these proportions").waitFor();
});

test("a tap says which of two monuments is meant", async (t) => {
  const referee = await startReferee(t, [...NO_CAMERA, "--parts", fixture("demo/uggtect.parts.toml")]);
  const page = await openPage(t, `${referee.address}#dispute/uggtect`);
  const photo = converted(
    t,
    ["-ss", "4", "-i", fixture("shown/game.mp4"), "-frames:v", "1", "-vf", "crop=1010:720:0:0"],
    "two.png",
  );
  await page.locator("input[type=file]").nth(0).setInputFiles(photo);
  await page.locator("input[type=file]").nth(2).setInputFiles(fixture("shown/deck/card-10.toml"));
  await tap(page.getByText("Two monuments in the photo?"));
  const pointer = page.getByRole("button", { name: "Tap the monument" });
  for (const [x, isRight] of /** @type {const} */ ([
    [0.89, true],
    [0.39, false],
  ])) {
    const { width, height } = (await pointer.boundingBox()) ?? assert.fail("the photo is not shown");
    await pointer.click({ position: { x: x * width, y: height / 2 } });
    await page.getByText("The verdict will be here").waitFor();
    await press(page, "Judge it");
    assert.equal((await page.locator("h2.verdict").textContent()) === "Right!", isRight);
  }
  await checkScreen(page, "dispute-tap");
});

test("a deck is taught by showing its cards, which are then recognised at the table", async (t) => {
  const frame = (/** @type {string} */ second) => ["-ss", second, "-i", fixture("shown/game.mp4"), "-frames:v", "1"];
  const table = await changingStream(t, frame("0"));
  const equipment = ["--parts", fixture("demo/uggtect.parts.toml"), "--camera", fixture("shown/camera.toml")];
  const referee = await startReferee(t, ["--source", table.address, ...equipment]);
  const page = await openPage(t, `${referee.address}#workshop`);
  await press(page, "Teach the cards from your box");
  await press(page, "Make the deck");
  await follow(page, "Teach by showing the cards");
  for (const [card, points] of Object.entries({ "07": 3, 10: 4 }).toSorted()) {
    await page.locator("input[type=file]").setInputFiles(fixture(`shown/deck/card-${card}.jpg`));
    await page.getByText("Is this the card?").waitFor();
    await checkScreen(page, "workshop-show");
    assert.deepEqual(await page.locator(".save-row .primary").allTextContents(), [`${points} points`]);
    await press(page, `Save for ${points} points`);
    await page.getByText(`is saved, for ${points} points.`).waitFor();
  }
  const saved = readdirSync(join(referee.home, "decks", "Our box")).toSorted();
  assert.deepEqual(saved, ["card-01.jpg", "card-01.toml", "card-02.jpg", "card-02.toml"]);

  await page.goto(`${referee.address}#new/uggtect`);
  await page.getByRole("combobox", { name: "Cards" }).selectOption({ label: "Our box" });
  await page.getByLabel("on paper").check();
  await press(page, "Let's play");
  await page.getByAltText("What the referee sees").waitFor();
  await press(page.locator(".team-1"), "Card drawn");
  await page.locator(".team-1").getByRole("button", { name: "Ugg-tect!" }).waitFor();
  table.show(frame("4"));
  await page.locator(".claim").getByAltText("The card Card 2").waitFor();
});

test("a card that was never taught is read when it is shown, with its points", async (t) => {
  const table = await streamOf(t, ["-i", fixture("uggtect/odd-sizes.jpg")]);
  const referee = await startReferee(t, ["--source", table]);
  const page = await openPage(t, `${referee.address}#new/uggtect`);
  await page.getByLabel("Single team").check();
  await page.getByRole("combobox", { name: "Cards" }).selectOption({ index: 1 });
  await press(page, "Let's play");
  await page.getByAltText("What the referee sees").waitFor();
  for (const name of ["Card drawn", "Ugg-tect!"]) await press(page, name);
  await page.getByText("Which card did you draw?").waitFor();
  await checkScreen(page, "uggtect-untaught");
  await page.locator(".claim input[type=file]").setInputFiles(fixture("uggtect/odd-sizes.print.jpg"));
  assert.equal(await page.locator("h2.verdict").textContent(), "Right!");
  await expectScores(page, ["4"]);
  await checkScreen(page, "uggtect-read");
  assert.ok(existsSync(join(referee.home, "learnt-parts.toml")));
});

test("a camera's first mirror image is asked about, and the answer is remembered", async (t) => {
  const deck = mkdtempSync(join(tmpdir(), "deck-"));
  t.after(() => rmSync(deck, { recursive: true }));
  writeFileSync(join(deck, "card.toml"), readFileSync(fixture("uggtect/mirrored.card.toml")));
  const table = await streamOf(t, ["-i", fixture("uggtect/mirrored.jpg")]);
  for (const [answer, verdict] of Object.entries({ "It is backwards": "Right!", "It reads properly": "Not right" })) {
    const referee = await startReferee(t, ["--source", table, "--deck", deck]);
    const page = await openPage(t, referee.address);
    const claim = async () => {
      await page.goto(`${referee.address}#new/uggtect`);
      await page.reload();
      await page.getByLabel("Single team").check();
      await press(page, "Let's play");
      await page.getByAltText("What the referee sees").waitFor();
      for (const name of ["Draw a card", "Ugg-tect!"]) await press(page, name);
    };
    await claim();
    await page.getByRole("heading", { name: "Does the camera swap left and right?" }).waitFor();
    await expectScores(page, ["0"]);
    await checkScreen(page, "uggtect-mirror");
    await press(page, answer);
    assert.equal(await page.locator("h2.verdict").textContent(), verdict);
    await referee.kill();
    await referee.startAgain();
    await claim();
    assert.equal(await page.locator("h2.verdict").textContent(), verdict);
  }
});
