// A dispute: photos in, and the verdict out as a picture to save and share.

import { GAMES } from "../games.js";
import { post } from "../lib/api.js";
import { button, fill, h } from "../lib/dom.js";
import { choice } from "../lib/forms.js";
import { icon } from "../lib/icons.js";
import { verdictLine } from "../lib/players.js";
import { state } from "../lib/state.js";
import { t } from "../lib/words.js";

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} _signal
 * @param {string[]} rest
 */
export async function show(root, _signal, [asked]) {
  const name = Object.hasOwn(GAMES, asked) ? asked : (state.game?.game ?? Object.keys(GAMES)[0]);
  const { element, form } = await GAMES[name].dispute();
  const placeholder = h(
    "div",
    { class: "empty" },
    icon("scales"),
    h("p", {}, t("The verdict will be here, as a picture to keep.")),
  );
  const result = h("section", { class: "panel stack", role: "status" }, placeholder);
  // A verdict is only ever shown beside the photos and the card that it is about.
  let changes = 0;
  element.addEventListener("change", () => {
    changes++;
    fill(result, placeholder);
  });
  const judge = async () => {
    const [asked, sent] = [changes, form()];
    if (!sent) return;
    const answer = await post(`api/v1/judge/${name}`, sent);
    if (changes !== asked) return;
    fill(result, verdict(answer));
    result.scrollIntoView({ block: "nearest" });
  };
  const games = Object.entries(GAMES).map(([name, { title }]) => /** @type {[string, string]} */ ([name, title]));
  const question = h(
    "section",
    { class: "panel stack" },
    choice(t("Game"), games, name, (other) => location.assign(`#dispute/${other}`)),
    element,
    button(t("Judge it"), judge, { icon: "scales", class: "primary big" }),
  );
  fill(
    root,
    h("div", { class: "page" }, h("h1", {}, t("Who is right?")), h("div", { class: "columns" }, question, result)),
  );
}

/** @param {{verdict: "valid" | "invalid" | "unsure", findings: string[], picture: string}} answer */
function verdict({ verdict, findings, picture }) {
  const bytes = Uint8Array.from(atob(picture.split(",")[1]), (letter) => letter.charCodeAt(0));
  const files = [new File([bytes], `verdict-${verdict}.jpg`, { type: "image/jpeg" })];
  // Closing the share sheet is reported as an error, and is none.
  const share = () => navigator.share({ files }).catch(() => {});
  return [
    verdictLine(verdict),
    h(
      "ul",
      { class: "findings" },
      findings.map((text) => h("li", {}, text)),
    ),
    h("img", { class: "picture", src: picture, alt: t("The photo, with the verdict drawn on it") }),
    h(
      "div",
      { class: "row" },
      h("a", { class: "button", href: picture, download: files[0].name }, icon("download"), t("Save the picture")),
      navigator.canShare?.({ files }) && button(t("Share"), share, { icon: "upload" }),
    ),
  ];
}
