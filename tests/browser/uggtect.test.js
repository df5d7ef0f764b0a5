import assert from "node:assert/strict";
import test from "node:test";
import { checkScreen, expectScores, NO_CAMERA, openPage, PHONE, press, startReferee } from "./harness.js";

test("a game of Ugg-Tect with no camera: secret cards, fouls, roles and the vote", async (t) => {
  const referee = await startReferee(t, [...NO_CAMERA, "--lan"]);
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
  await page.getByRole("dialog").getByRole("button", { name: "Player 2" }).click();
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
  const link = new URL((await page.locator(".address").textContent()) ?? "");
  await checkScreen(page, "phone-link");
  await page.keyboard.press("Escape");
  const phone = await openPage(t, new URL(link.pathname, referee.address).href, PHONE);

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
