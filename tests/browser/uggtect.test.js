import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";
import {
  checkScreen,
  expectScores,
  fixture,
  NO_CAMERA,
  onLoopback,
  openPage,
  PHONE,
  press,
  startReferee,
  tap,
} from "./harness.js";

test("a game of Ugg-Tect with no camera: secret cards, fouls, roles and the vote", async (t) => {
  const referee = await startReferee(t, NO_CAMERA);
  const page = await openPage(t, `${referee.address}#new/uggtect`);
  await page.getByLabel("Scores are hidden").check();
  await checkScreen(page, "uggtect-set-up");
  await press(page, "Let's play");
  const [lions, mammoths] = [page.locator(".team-0"), page.locator(".team-1")];
  await lions.waitFor();
  await checkScreen(page, "uggtect-no-camera");
  await press(page, "Crib sheet");
  await checkScreen(page, "crib");
  await page.keyboard.press("Escape");

  await press(mammoths, "Change roles");
  await tap(page.getByRole("dialog").getByRole("button", { name: "Player 2" }));
  await mammoths.getByText("Player 2: ugg-tect").waitFor();
  await press(mammoths, "Draw a card");
  await mammoths.getByRole("button", { name: "Ugg-tect!" }).waitFor();
  assert.equal(await page.locator("img.card").count(), 0);
  await page.keyboard.down("l");
  await page.locator(".peek .secret").waitFor();
  await checkScreen(page, "uggtect-peek");
  await page.keyboard.up("l");
  await page.locator(".peek").waitFor({ state: "detached" });
  await press(mammoths, "Discard");
  await press(page, "Foul: the ugg-tect touched a part");

  await press(lions, "On a phone");
  await press(page, "Let phones in");
  const link = await page.locator(".address").innerText();
  await checkScreen(page, "phone-link");
  await page.keyboard.press("Escape");
  const phone = await openPage(t, onLoopback(link), PHONE);

  let score = 0;
  for (let card = 0; score < 3; card++) {
    await press(phone, "Draw a card");
    await phone.locator(".secret .card").waitFor();
    if (card === 1) await checkScreen(phone, "team-phone");
    await press(phone, "Ugg-tect!");
    await page.getByText("How many opponents protest?").waitFor();
    if (card === 0) await checkScreen(page, "uggtect-vote");
    // One of two opponents is not more than half.
    await press(page, card === 0 ? "2 protest" : "1 protest");
    await phone.locator(".pile figure").nth(card).waitFor();
    score += Number((await phone.locator(".pile figcaption").nth(card).textContent())?.replace("−", "-"));
    await expectScores(phone, [String(score).replace("-", "−")]);
    await expectScores(page, ["?", "?"]);
    if (card === 0) assert.equal(score, -1);
  }
  await press(page, "Stop");
  await press(page, "End it and see who wins");
  await page.getByRole("heading", { name: "Victory for Lions!" }).waitFor();
  await expectScores(page, [String(score), "−1"]);
});

/** @param {import("node:test").TestContext} t */
function startOnVideo(t) {
  const files = { source: "mp4", parts: "parts.toml", camera: "camera.toml", deck: "deck" };
  return startReferee(
    t,
    Object.entries(files).flatMap(([option, end]) => [`--${option}`, fixture(`demo/uggtect.${end}`)]),
  );
}

test("a game of Ugg-Tect from a video, to its winner", async (t) => {
  const referee = await startOnVideo(t);
  const page = await openPage(t, `${referee.address}#new/uggtect`);
  await press(page, "Let's play");
  await page.getByRole("heading", { name: "Victory for Lions!" }).waitFor();
  await expectScores(page, ["11", "6"]);
  await checkScreen(page, "uggtect-winner");
  assert.equal(page.spoken.filter((words) => words.startsWith("Well built!")).length, 5);
});

test("a printed card is claimed, recognised, judged and overruled", async (t) => {
  const deck = mkdtempSync(join(tmpdir(), "deck-"));
  t.after(() => rmSync(deck, { recursive: true }));
  const card = readFileSync(fixture("uggtect/roof.card.toml"), "utf8");
  const swapped = card.replace('"green"', '"was blue"').replace('"blue"', '"green"').replace('"was blue"', '"blue"');
  writeFileSync(join(deck, "a.toml"), swapped.replace(/^name = .*/, 'name = "Another"'));
  writeFileSync(join(deck, "b.toml"), card.replace(/^name = .*/, 'name = "Roof"'));
  const table = ["--source", fixture("uggtect/roof.jpg"), "--camera", fixture("uggtect/roof.camera.toml")];
  const referee = await startReferee(t, [...table, "--deck", deck]);
  const page = await openPage(t, `${referee.address}#new/uggtect`);
  await page.getByLabel("Single team").check();
  await page.getByLabel("on paper").check();
  await page.getByLabel("No claims").uncheck();
  await press(page, "Let's play");
  await page.getByAltText("What the referee sees").waitFor();
  await checkScreen(page, "uggtect-before");

  await press(page, "Card drawn");
  await press(page, "Hint");
  await press(page, "The card Another");
  await page.getByRole("dialog").getByText(/ngu/).first().waitFor();
  await checkScreen(page, "uggtect-hint");
  await page.keyboard.press("Escape");

  await press(page, "Ugg-tect!");
  await page.getByText("Which card did you draw?").waitFor();
  assert.equal(await page.locator(".claim .card").first().getAttribute("alt"), "The card Roof");
  await checkScreen(page, "uggtect-which-card");
  await press(page, "The card Roof");
  await page.getByRole("heading", { name: "Right!" }).waitFor();
  await expectScores(page, ["3"]);

  await press(page, "Card drawn");
  await press(page, "Ugg-tect!");
  await press(page, "The card Another");
  await page.getByRole("heading", { name: "Not right" }).waitFor();
  await expectScores(page, ["2"]);
  await checkScreen(page, "uggtect-verdict");
  await press(page, "Overrule: it is right");
  await expectScores(page, ["6"]);
  assert.ok(
    page.spoken.some((words) => words === "Not right. Minus one for Lions."),
    String(page.spoken),
  );

  await press(page, "Calls");
  await press(page.locator(".call").last(), "Report this call");
  const report = page.getByRole("dialog", { name: "Report this call" });
  await report.getByText("card.toml").waitFor();
  await press(report, "Save the file");
  await report.getByText("First say how it really was.").waitFor();
  await checkScreen(page, "report");
  await tap(report.getByLabel("The work had a mistake"));
  const [download] = await Promise.all([page.waitForEvent("download"), press(report, "Save the file")]);
  assert.match(readFileSync(await download.path(), "latin1"), /"was_right": false.*frame-1\.jpg/s);
});
