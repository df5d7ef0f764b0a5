import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { checkScreen, fixture, follow, NO_CAMERA, openPage, PHONE, press, startReferee, tap } from "./harness.js";

/** @typedef {import("playwright-core").Page} Page */

/**
 * A calibrated camera that always shows one photo.
 * @param {string} name
 */
const looksAt = (name) => [
  "--source",
  fixture(`uggtect/${name}.jpg`),
  "--camera",
  fixture(`uggtect/${name}.camera.toml`),
];

/** @type {(page: Page, keys: string[]) => Promise<void>} */
async function type(page, keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** @param {Page} page */
async function startDeck(page) {
  await press(page, "Teach the cards from your box");
  await press(page, "Make the deck");
}

/**
 * The middle of a part on the screen, once the editor shows it.
 * @param {Page} page
 * @param {number} solid
 */
async function middleFromAbove(page, solid) {
  const part = page.getByRole("img", { name: "The monument from above" }).locator(`[data-solid="${solid}"]`);
  await page.locator(".editor:not([aria-busy])").waitFor();
  await part.scrollIntoViewIfNeeded();
  const box = (await part.boundingBox()) ?? assert.fail("the part is not shown");
  return { x: box.x + box.width / 2, y: box.y + box.height / 2, width: box.width };
}

/**
 * What the referee says of the monument on the table, as a card of the deck "Our box".
 * @param {Page} page
 * @param {string} card
 */
async function verdict(page, card) {
  await page.goto(new URL("#dispute/uggtect", page.url()).href);
  await press(page.locator(".picker").first(), "Use the table's camera");
  await page.locator(".thumbnails img").waitFor();
  await tap(page.getByText("Or tap a card"));
  await page.getByRole("combobox", { name: "Cards" }).selectOption({ label: "Our box" });
  await tap(page.getByRole("img", { name: card }));
  await press(page, "Judge it");
  return page.locator("h2.verdict").textContent();
}

test("a card entered in the editor gets the right verdict, and so does a mended one", async (t) => {
  const referee = await startReferee(t, looksAt("roof"));
  const page = await openPage(t, `${referee.address}#workshop`);
  await startDeck(page);
  await follow(page, "Enter in the editor");
  await page.locator(".printed input").setInputFiles(fixture("uggtect/roof.jpg"));

  await press(page, "green column");
  await type(page, Array(6).fill("ArrowLeft"));
  await press(page, "blue cylinder");
  await type(page, Array(6).fill("ArrowRight"));
  await press(page, "grey slab");
  await press(page, "red triangle");
  await press(page, "Put away");
  await press(page, "white cylinder");
  await type(page, ["t"]);
  const [slab, roller] = [await middleFromAbove(page, 2), await middleFromAbove(page, 3)];
  await page.mouse.move(roller.x, roller.y);
  await page.mouse.down();
  await page.mouse.move(roller.x - 0.15 * slab.width, roller.y, { steps: 4 });
  await page.mouse.up();
  await checkScreen(page, "workshop-editor");
  await page.getByLabel("Card's name").fill("<b>Zoë</b>");
  await press(page, "Save for 4 points");
  await page.getByRole("button", { name: "<b>Zoë</b>, 4 points" }).waitFor();
  assert.equal(await verdict(page, "<b>Zoë</b>"), "Right!");

  await page.goto(`${referee.address}#workshop/deck/Our%20box`);
  await press(page, "<b>Zoë</b>, 4 points");
  await follow(page, "Mend");
  await press(page, "white cylinder");
  await type(page, [...Array(7).fill("ArrowRight"), "4"]);
  await page.getByRole("button", { name: "<b>Zoë</b>, 4 points" }).waitFor();
  assert.equal(await verdict(page, "<b>Zoë</b>"), "Not right");
});

test("on a phone, a slab dragged by a finger over a column's edge becomes a ramp", async (t) => {
  const referee = await startReferee(t, NO_CAMERA);
  const page = await openPage(t, `${referee.address}#workshop`, PHONE);
  await startDeck(page);
  await follow(page, "Enter in the editor");
  for (const name of ["yellow column", "Tip forward", "grey slab"]) await press(page, name);
  const { x, y, width } = await middleFromAbove(page, 1);
  const screen = await page.context().newCDPSession(page);
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
  for (const share of [0.2, 0.3, 0.4])
    await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: x - share * width, y }] });
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await press(page, "Save for 3 points");
  await page.getByRole("button", { name: "Card 1, 3 points" }).waitFor();
  const card = readFileSync(join(referee.home, "decks/Our box/card-01.toml"), "utf8");
  assert.match(card, /name = "grey"\n.*\nrotation = \[0\.0, -1[3-7]\.\d+, 0\.0\]/);
});

test("parts are measured by ruler, and a deck is invented, printed and passed on", async (t) => {
  const referee = await startReferee(t, NO_CAMERA);
  const page = await openPage(t, `${referee.address}#workshop`);
  await follow(page, "Measure the parts");
  await page.getByRole("group", { name: "grey slab" }).getByLabel("Length").fill("112.5");
  await press(page, "Save the parts");
  await page.getByText("112.5 × 70 × 3 mm").waitFor();

  await press(page, "Invent 24 new cards");
  await press(page, "Make the deck");
  await page.locator(".card-face").nth(23).waitFor();
  await checkScreen(page, "workshop-deck");
  const [sheet] = await Promise.all([page.waitForEvent("popup"), follow(page, "Print")]);
  await sheet.locator("svg").nth(23).waitFor();
  assert.equal(Math.round((await sheet.locator("svg").first().boundingBox())?.width ?? 0), 227, "60 mm at 96 dpi");
  const [download] = await Promise.all([page.waitForEvent("download"), follow(page, "Save for a friend")]);
  const sent = join(referee.home, download.suggestedFilename());
  await download.saveAs(sent);

  const friend = await openPage(t, `${(await startReferee(t, NO_CAMERA)).address}#workshop`);
  await friend.locator("input[type=file]").setInputFiles(sent);
  await friend.locator(".card-face").nth(23).waitFor();
  await press(friend, "Use the sender's parts");
  await press(friend, "Use them");
  await friend.getByText("other parts than yours").waitFor({ state: "detached" });
  await follow(friend, "Back");
  await friend.getByText("112.5 × 70 × 3 mm").waitFor();
  await friend.getByRole("link", { name: "New monuments 24 cards" }).waitFor();
  await checkScreen(friend, "workshop");
});

test("a card taught with two keys gets the right verdict, and a phone photo of it is known again", async (t) => {
  const referee = await startReferee(t, looksAt("roof"));
  const page = await openPage(t, `${referee.address}#workshop`);
  await startDeck(page);
  await follow(page, "Teach by building");
  await page.getByRole("button", { name: "Look" }).waitFor();
  await type(page, ["Space"]);
  await page.getByText("Is this the card?").waitFor();
  await checkScreen(page, "workshop-teach");
  await type(page, ["5"]);
  await page.getByText("Card 1 is saved, for 5 points.").waitFor();

  await page.locator("input[type=file]").setInputFiles(fixture("uggtect/roof.jpg"));
  await page.getByText("Is this the card?").waitFor();
  assert.equal(await page.getByText("This looks like Card 1").count(), 1);
  await press(page, "Mend");
  await press(page, "Cancel");
  await press(page, "Leave");
  await page.getByRole("heading", { name: "Card 2" }).waitFor();
  assert.equal(await verdict(page, "Card 1"), "Right!");
});

test("the camera measures the parts, and a photo with no scale gives their proportions", async (t) => {
  const referee = await startReferee(t, looksAt("loose"));
  const page = await openPage(t, `${referee.address}#workshop/parts`);
  await press(page, "Measure");
  await page.getByText("All parts are measured").waitFor();
  for (const [part, millimetres] of Object.entries({ "grey slab": 120, "green column": 75 })) {
    const measured = Number(await page.getByRole("group", { name: part }).getByLabel("Length").inputValue());
    assert.ok(Math.abs(measured - millimetres) <= 2, `the ${part} is ${measured} mm long`);
  }
  await checkScreen(page, "workshop-parts");
  await page.locator("input[type=file]").setInputFiles(fixture("uggtect/loose.jpg"));
  await page.getByText("Only the proportions are true").waitFor();
  await press(page, "Save the parts");
  await page.getByRole("heading", { name: "Your parts" }).waitFor();
  assert.match(readFileSync(join(referee.home, "parts.toml"), "utf8"), /paint = /);
});

test("nothing that was entered is lost unasked", async (t) => {
  const referee = await startReferee(t, NO_CAMERA);
  const page = await openPage(t, `${referee.address}#workshop`);
  await startDeck(page);
  await follow(page, "Enter in the editor");
  await press(page, "yellow column");
  for (const leave of [() => page.goBack(), () => follow(page, "Camera")]) {
    await leave();
    await press(page.getByRole("dialog", { name: "Leave without saving?" }), "Cancel");
  }
  await press(page, "Save for 3 points");
  await page.getByRole("button", { name: "Card 1, 3 points" }).waitFor();
  await page.goBack();
  assert.doesNotMatch(page.url(), /edit/, "Back does not lead to the form that was saved");

  await page.goto(`${referee.address}#workshop/parts`);
  await tap(page.getByText("Play with other blocks"));
  await press(page, "Remove red triangle");
  await checkScreen(page, "workshop-remove-part");
  await press(page, "Remove it");
  await follow(page, "Back");
  await press(page, "Leave");
  await page.locator(".part-list").getByText("red triangle").waitFor();
});
