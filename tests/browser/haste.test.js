// The page as an excited child uses it: twice, late and out of order.

import assert from "node:assert/strict";
import test from "node:test";
import {
  checkScreen,
  expectScores,
  follow,
  middleOf,
  NO_CAMERA,
  onLoopback,
  openPage,
  PHONE,
  press,
  pressKey,
  startReferee,
} from "./harness.js";

/** @typedef {import("playwright-core").Page} Page */

/** Long enough for the first tap's answer to have changed the screen. */
const DOUBLE_TAP_MILLISECONDS = 200;

/** @type {(within: Page | import("playwright-core").Locator, name: string) => Promise<void>} */
async function doubleTap(within, name) {
  const control = within.getByRole("button", { name, exact: true });
  await control.page().waitForTimeout(700);
  const [{ x, y }, page] = [await middleOf(control), control.page()];
  await page.mouse.click(x, y);
  await page.waitForTimeout(DOUBLE_TAP_MILLISECONDS);
  await page.mouse.click(x, y);
  await page.waitForTimeout(700);
}

/** @type {(referee: {address: string}) => Promise<any>} */
const gameOf = async ({ address }) => (await (await fetch(`${address}api/state`)).json()).game;

test("in Ubongo a double tap has one effect, and a late press none", async (t) => {
  const referee = await startReferee(t, NO_CAMERA);
  const page = await openPage(t, `${referee.address}#new/ubongo`);
  await page.getByLabel("The one from the box").check();
  await page.getByRole("radio", { name: "Elephant" }).check();
  await doubleTap(page, "Let's play");
  await page.locator(".starter", { hasText: "Elephant starts" }).waitFor();
  await doubleTap(page, "Start");
  await doubleTap(page, "Time's up");
  assert.equal((await gameOf(referee)).play.phase.name, "second-turn");

  const other = await openPage(t, referee.address);
  await press(other, "Correct the board for Lion");
  for (const square of ["Area, row 2, column 2", "Tile 1, row 1, column 1"]) await press(other, square);

  await doubleTap(page, "Ubongo! Lion has finished");
  await doubleTap(page, "Time's up");
  await page.locator(".starter", { hasText: "Lion starts" }).waitFor();
  await pressKey(page, "2");
  await press(other, "Use this board");
  await other.getByRole("alert").getByText("meant for an earlier part of the game").waitFor();
  await expectScores(page, ["2", "0"]);

  await press(page, "Award round 1 for Elephant");
  await expectScores(page, ["2", "1"]);
  await doubleTap(page, "Undo the finish of Elephant");
  await expectScores(page, ["2", "0"]);
  await checkScreen(page, "ubongo-undo");
  await doubleTap(page, "Redo the finish of Elephant");
  await expectScores(page, ["2", "1"]);

  await press(page, "Calls");
  await doubleTap(page.locator(".call").first(), "Strike");
  await expectScores(page, ["0", "2"]);
  await press(page, "Restore");
  await expectScores(page, ["2", "1"]);

  await page.goto(`${referee.address}#new/ubongo`);
  await press(page, "Let's play");
  await press(page.getByRole("dialog", { name: "A game is being played" }), "Cancel");
  await follow(page.getByRole("navigation"), "Play");
  await expectScores(page, ["2", "1"]);
});

test("in Ugg-Tect a double tap does not claim, and nothing late hits the next card", async (t) => {
  const referee = await startReferee(t, [...NO_CAMERA, "--lan"]);
  const page = await openPage(t, referee.address);
  await follow(page, "Ugg-Tect");
  await follow(page, "Choose another game");
  await follow(page, "Ugg-Tect");
  await press(page, "Let's play");
  const lions = page.locator(".team-0");
  await doubleTap(lions, "Draw a card");
  await page.keyboard.press("2");
  await page.waitForTimeout(DOUBLE_TAP_MILLISECONDS);
  await page.keyboard.press("2");
  await page.locator(".team-1").getByRole("button", { name: "Ugg-tect!" }).waitFor();
  await page.goBack();
  assert.doesNotMatch(page.url(), /uggtect/, "Back does not lead to the set-up of the game that has begun");
  await page.goForward();

  const links = await (await fetch(`${referee.address}api/links`)).json();
  const phone = await openPage(t, onLoopback(links[0].teams[0].link), PHONE);
  const first = await phone.locator(".secret .card").getAttribute("alt");
  assert.equal((await gameOf(referee)).play.stopped, false);

  await press(lions, "Discard");
  await press(phone, "Discard");
  await press(phone, "The ugg-tect gives it up");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await phone.locator(".secret").waitFor({ state: "detached" });
  await press(lions, "Draw a card");
  assert.notEqual(await phone.locator(".secret .card").getAttribute("alt"), first);
  await expectScores(page, ["−1", "0"]);

  await referee.kill();
  await phone.locator(".secret").waitFor({ state: "detached" });
  await referee.startAgain();
  await press(phone, "Discard");
  await press(phone, "The ugg-tect gives it up");
  await press(lions, "Change roles");
  await pressKey(page, "Tab");
  await pressKey(page, "Enter");
  await press(lions, "Draw a card");
  await phone.getByText("Player 2 is the ugg-tect now, and scans").waitFor();
  assert.equal(await phone.locator(".card").count(), 0);
  await checkScreen(phone, "old-phone");
});

test("a game with no claims goes on with no camera, on ten tabs and a scoreboard", async (t) => {
  const referee = await startReferee(t, NO_CAMERA);
  const page = await openPage(t, `${referee.address}#new/uggtect`);
  const board = await openPage(t, `${referee.address}scoreboard`);
  await board.getByText("No game is being played.").waitFor();
  await page.getByRole("textbox", { name: "Lions" }).fill("<b>Zoë</b>");
  await page.getByLabel("No claims").check();
  await press(page, "Let's play");
  await page.locator(".team-0").waitFor();
  for (let tab = 0; tab < 10; tab++) {
    const [opened] = await Promise.all([page.waitForEvent("popup"), page.evaluate(() => void open(location.href))]);
    await opened.locator(".team-0").waitFor();
  }
  await page.bringToFront();
  await press(page, "Go on without it");
  await press(page.locator(".team-0"), "It is built");
  await page.getByLabel("Card", { exact: false }).last().selectOption({ index: 23 });
  await checkScreen(page, "uggtect-it-is-built");
  await doubleTap(page.getByRole("dialog"), "<b>Zoë</b>");
  await expectScores(page, ["5", "0"]);
  await board.locator("main > div", { hasText: "<b>Zoë</b>5" }).waitFor();
  await checkScreen(board, "scoreboard");
  await board.goto(`${referee.address}scoreboard?overlay`);
  await board.locator(".overlay b").first().waitFor();
  await checkScreen(board, "scoreboard-overlay");
});
