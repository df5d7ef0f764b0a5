import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { checkScreen, fixture, NO_CAMERA, openPage, press, startReferee, tap } from "./harness.js";

test("a dispute in each game is settled from a photo", async (t) => {
  const referee = await startReferee(t, NO_CAMERA);
  const page = await openPage(t, `${referee.address}#dispute`);
  const files = page.locator("input[type=file]");
  await files.nth(1).setInputFiles(fixture("ubongo/junior.empty.jpg"));
  await files.nth(0).setInputFiles(fixture("ubongo/junior.gap.jpg"));
  await press(page, "Judge it");
  await page.getByRole("heading", { name: "Not right" }).waitFor();
  assert.match(await page.locator(".findings").innerText(), /not covered/);
  await checkScreen(page, "dispute-ubongo");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save the picture").click()]);
  assert.equal(download.suggestedFilename(), "verdict-invalid.jpg");

  await files.nth(0).setInputFiles(fixture("ubongo/junior.valid.jpg"));
  await page.getByText("The verdict will be here").waitFor();
  await press(page, "Judge it");
  await page.getByRole("heading", { name: "Right!" }).waitFor();
  await press(page, "Remove junior.empty.jpg");
  await page.getByText("The verdict will be here").waitFor();

  await tap(page.getByLabel("Ugg-Tect"));
  await tap(page.getByText("Or tap a card"));
  await page.locator(".pickable").first().waitFor();
  await files.nth(0).setInputFiles(fixture("uggtect/phone.jpg"));
  await checkScreen(page, "dispute-uggtect-cards");
  await files.nth(2).setInputFiles(fixture("uggtect/phone.card.toml"));
  await press(page, "Judge it");
  await page.getByRole("heading", { name: "Right!" }).waitFor();
  await checkScreen(page, "dispute-uggtect");
});

test("calibration notices a mirrored picture, and is remembered", async (t) => {
  const referee = await startReferee(t, ["--source", fixture("calibration/sheet.jpg")]);
  const page = await openPage(t, `${referee.address}#camera`);
  const [flipped] = await Promise.all([
    page.waitForResponse("**/api/camera"),
    page.getByLabel("Flip the picture").click(),
  ]);
  assert.ok(flipped.ok());
  await press(page, "Calibrate");
  await page.getByText("The picture is mirrored").waitFor();
  await checkScreen(page, "camera-mirrored");
  await press(page, "Flip the picture and try again");
  await page.getByText(/^Done\. The camera is \d+ cm up/).waitFor();
  await checkScreen(page, "camera");
  assert.ok(readdirSync(join(referee.home, "cameras")).length === 1);

  await referee.kill();
  await referee.startAgain();
  await page.reload();
  await page.getByRole("button", { name: "Calibrate again" }).waitFor();
});
