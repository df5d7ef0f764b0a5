// "Report this call": a zip to send to tableref's makers. The page only saves it.

import { get, request } from "./api.js";
import { button, dialog, h } from "./dom.js";
import { choice, complain, field } from "./forms.js";
import { t } from "./words.js";

/**
 * @param {string} game
 * @param {number} call
 */
export async function reportDialog(game, call) {
  const folder = `api/games/${encodeURIComponent(game)}`;
  /** @type {{pictures: [string, string][], texts: [string, string][]}} */
  const { pictures, texts, ...summary } = await get(`${folder}/report/${call}`);
  /** @type {boolean | undefined} */
  let wasRight;
  /** @type {[boolean | undefined, string][]} */
  const answers = [
    [true, t("The work was right")],
    [false, t("The work had a mistake")],
  ];
  const answer = choice(t("How was it really?"), answers, wasRight, (value) => {
    wasRight = value;
  });
  const note = h("input", { type: "text", maxlength: 1000 });
  const save = async () => {
    if (wasRight === undefined) return complain(answer, t("First say how it really was."));
    const sent = {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ was_right: wasRight, note: note.value }),
    };
    const href = URL.createObjectURL(await (await request(`${folder}/report/${call}`, sent)).blob());
    h("a", { href, download: `${game}-call-${call}.zip` }).click();
    box.close();
  };
  const shown = pictures.map(([name, file]) =>
    h("figure", {}, h("img", { src: `${folder}/pictures/${file}`, alt: "" }), h("figcaption", {}, name)),
  );
  const written = [["report.json", JSON.stringify(summary, null, 2)], ...texts].map(([name, text]) =>
    h("details", {}, h("summary", {}, name), h("pre", {}, text)),
  );
  const box = dialog(
    t("Report this call"),
    answer,
    field(t("What happened?"), note),
    h("h3", {}, t("What is in the file")),
    h(
      "p",
      {},
      t(
        "These pictures and settings, with your answer. Nothing is sent: you decide who gets the file. Look first whether anyone can be seen.",
      ),
    ),
    h("div", { class: "exhibits" }, shown),
    h("div", {}, written),
    h("div", { class: "row" }, button(t("Save the file"), save, { icon: "download", class: "primary" })),
  );
}
