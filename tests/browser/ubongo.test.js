import assert from "node:assert/strict";
import test from "node:test";
import {
  checkScreen,
  expectScores,
  fixture,
  follow,
  NO_CAMERA,
  openPage,
  press,
  pressKey,
  startReferee,
} from "./harness.js";

test("a game of Ubongo from a video, to its winner and its review", async (t) => {
  const referee = await startReferee(t, ["--source", fixture("demo/ubongo.mp4")]);
  const page = await openPage(t, referee.address);
  await page.getByRole("link", { name: "Ubongo" }).waitFor();
  await checkScreen(page, "home");
  await follow(page, "Ubongo");
  await page.getByRole("textbox", { name: "Lion" }).fill("<b>Zoë</b>");
  await page.getByRole("textbox", { name: "Elephant" }).fill("Max");
  assert.equal(await page.getByLabel("Seconds in the hourglass").inputValue(), "45");
  await page.getByLabel("Seconds in the hourglass").fill("15");
  await checkScreen(page, "ubongo-set-up");
  await press(page, "Let's play");

  await page.locator(".finished").waitFor();
  await pressKey(page, "p");
  await page.getByText("Paused").waitFor();
  await expectScores(page, ["0", "2"]);
  assert.ok(page.spoken.includes("Ubongo! Max"), String(page.spoken));
  assert.equal(await page.locator(".player bdi").first().textContent(), "<b>Zoë</b>");
  await checkScreen(page, "ubongo-paused");

  await press(page, "Calls");
  await page
    .locator(".call img[src*=pictures]")
    .evaluate((/** @type {HTMLImageElement} */ picture) => picture.decode());
  await press(page, "Strike");
  await expectScores(page, ["0", "0"]);
  await checkScreen(page, "calls");
  await page.keyboard.press("Escape");
  await press(page, "Undo striking Max");
  await page.reload();
  await expectScores(page, ["0", "2"]);

  await press(page, "What is wrong for Max");
  await page.getByText("Nothing is wrong.").waitFor();
  await checkScreen(page, "ubongo-flaws");
  await page.keyboard.press("Escape");

  await press(page, "A hint for <b>Zoë</b>");
  await page.getByAltText("outlined on the table").waitFor();
  await checkScreen(page, "ubongo-hint");
  await page.keyboard.press("Escape");
  // Twice, so that everyone ends where they began.
  for (const side of ["left", "right"]) {
    await press(page, "Seat of <b>Zoë</b>");
    await press(page.getByRole("dialog"), "Max");
    const isOnSide = (/** @type {string} */ side) => {
      const tag = /** @type {HTMLElement | null} */ (document.querySelector("[aria-label='Seat of Max']"));
      return tag && Number.parseFloat(tag.style.left) < 50 === (side === "left");
    };
    await page.waitForFunction(isOnSide, side);
  }
  await press(page, "Go on");

  await page.getByRole("heading", { name: "Victory for Max!" }).waitFor();
  await expectScores(page, ["10", "7"]);
  await checkScreen(page, "winner");

  await follow(page.getByRole("navigation"), "Review");
  await page.locator(".saved-game").waitFor();
  await checkScreen(page, "games");
  await follow(page.locator(".saved-game"), "Review");
  await press(page, "Next call");
  await page.getByText(/^0:3\d of 2:/).waitFor();
  await page.getByAltText("The table at this moment").waitFor();
  await checkScreen(page, "review");
  await press(page.locator(".call[aria-current=true]"), "Strike");
  await page.locator(".call.struck").waitFor();
  await press(page, "Add a call here");
  await press(page.getByRole("dialog"), "Max");
  await page.locator(".score-line .points", { hasText: "12" }).waitFor();

  await press(page, "Delete this game");
  await checkScreen(page, "delete");
  await press(page, "Delete it");
  await page.getByText("Each game that you play will be kept here.").waitFor();
});

test("a mixed game with no camera, by keyboard, through a kill", async (t) => {
  const referee = await startReferee(t, NO_CAMERA);
  const page = await openPage(t, `${referee.address}#new/ubongo`);
  await press(page, "Add a player");
  await press(page, "Add a player");
  await page.getByLabel("The one from the box").check();
  await page.getByLabel("with the die").check();
  await press(page, "Let's play");
  await page.getByText(/camera.*found/).waitFor();
  await press(page, "The die shows the snake");
  await checkScreen(page, "ubongo-no-camera");

  await press(page, "Correct the board for Frog");
  const squares = {
    Area: ["2, column 2", "2, column 3", "3, column 2", "3, column 3"],
    "Tile 1": ["1, column 1", "1, column 2"],
  };
  for (const [grid, cells] of Object.entries(squares))
    for (const cell of cells) await press(page, `${grid}, row ${cell}`);
  await press(page, "Use this board");
  await page.getByRole("alert").getByText("The area has 4 squares, but the tiles have 2.").waitFor();
  for (const cell of squares["Tile 1"]) await press(page, `Tile 2, row ${cell}`);
  await checkScreen(page, "ubongo-correct");
  await press(page, "Use this board");
  await press(page, "A hint for Frog");
  await page.getByText("One tile goes here.").waitFor();
  await page.keyboard.press("Escape");

  for (let round = 1; round <= 6; round++) {
    await page.getByRole("heading", { name: `Round ${round}` }).waitFor();
    await page.getByRole("button", { name: "Start", exact: true }).waitFor();
    await pressKey(page, "Space");
    await page.getByRole("button", { name: "Time's up", exact: true, disabled: false }).waitFor();
    await pressKey(page, "3");
    await expectScores(page, [`${3 * round - 3}`, "0", `${4 * round}`, "0"]);
    if (round === 2) {
      await referee.kill();
      await page.getByText("The referee does not answer").waitFor();
      await referee.startAgain();
      await press(page, "Go on");
      await expectScores(page, ["3", "0", "8", "0"]);
      await checkScreen(page, "ubongo-four");
    }
    await pressKey(page, "1");
    await expectScores(page, [`${3 * round}`, "0", `${4 * round}`, "0"]);
    await page.getByRole("button", { name: "Time's up", exact: true, disabled: false }).waitFor();
    await pressKey(page, "Space");
  }
  await page.getByRole("heading", { name: "Victory for Frog!" }).waitFor();
  for (const words of ["The die shows the snake.", "Go!", "Ubongo! Frog", "Time is up!"])
    assert.ok(page.spoken.includes(words), words);
});
