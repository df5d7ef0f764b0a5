// Teaching cards by showing or by building them: one press to look, and one to save.

import { get, post } from "../lib/api.js";
import { confirmLeaving, guardWork, releaseWork } from "../lib/confirm.js";
import { button, fill, h } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { cardView } from "./card-view.js";
import { address, api, cardCount, goodNews, heading, nextName, saveRow, warning } from "./common.js";
import { editor } from "./editor.js";
import { photoForm, photoSource } from "./looking.js";

/** @typedef {import("./common.js").Draft & {advice: string | null, twin: string | null, picture: string, points: number | null, print: string | null, photo: string | null}} Taught */

/** More views than this of one monument add nothing. */
const MAX_VIEWS = 4;

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 * @param {string} deck
 * @param {boolean} isPrinted The pictures show printed cards, and not monuments.
 */
export async function showTeaching(root, signal, deck, isPrinted) {
  /** @type {{cards: {name: string}[]}} */
  const { cards } = await get(api("deck", { deck }));
  /** @type {import("./looking.js").Photo[]} The views of this monument that the next photo adds to. */
  let views = [];
  const result = h("section", { class: "panel stack", "aria-live": "polite" });
  const progress = h("b", { class: "soft" });

  /** @param {Node} [news] */
  const waitForNext = (news) => {
    views = [];
    releaseWork();
    fill(progress, cardCount(cards.length));
    const taking = isPrinted
      ? [t("Lay a card flat in good light, close to the camera."), t("Take its picture, with all four corners in it.")]
      : [
          t("Build a card's monument, and put the spare parts aside."),
          t("Take your hands away, and take its picture."),
        ];
    const steps = [...taking, t("Check it, and press the card's points.")];
    fill(
      result,
      news,
      h("h2", {}, nextName(cards)),
      h(
        "ol",
        { class: "stack" },
        steps.map((step) => h("li", {}, step)),
      ),
    );
    fill(root, heading(t("Teach {deck}", { deck }), address("deck", deck), progress), columns);
  };
  /** @type {string | null} Of the printed card, by which it will be recognised at the table. */
  let kept = null;
  /** @type {(pieces: import("./common.js").Piece[], name: string, points: number) => Promise<void>} */
  const save = async (pieces, name, points) => {
    await post(api("card"), { deck, name, points, pieces, photo: kept });
    cards.push({ name });
    waitForNext(goodNews(t("{name} is saved, for {points} points.", { name, points })));
  };
  /** @param {Taught} taught */
  const mend = async ({ pieces, picture, print }) => {
    // Each look may have taught the referee their sizes.
    const { parts } = await get(api("parts"));
    const cancel = button(t("Cancel"), () => confirmLeaving(() => waitForNext()), { icon: "cross" });
    const name = nextName(cards);
    fill(
      root,
      heading(t("Mend {name}", { name }), address("deck", deck), cancel),
      editor({ parts, pieces, name, picture: print ?? picture, save }),
    );
  };
  /** @param {import("./looking.js").Photo} photo */
  const look = async (photo) => {
    const photos = [...views, photo].slice(-MAX_VIEWS);
    const form = photoForm(photos);
    form.append("deck", deck);
    form.append("printed", String(isPrinted));
    /** @type {Taught} */
    const taught = await post(api("teach"), form);
    if (!signal.aborted) guardWork(() => true);
    // Unless another view is wanted, the next photo starts afresh: the monument may have been put right.
    // Nor is a card joined to the one before, since the next may be shown at any time.
    views = taught.advice && !isPrinted ? photos : [];
    kept = taught.photo;
    const askForView = () => {
      views = photos;
      another.replaceWith(warning(t("Turn the monument or move the phone, and take one more picture.")));
    };
    const { advice } = taught;
    const another = button(t("Add a view"), askForView, { icon: "plus" });
    fill(
      result,
      h("h2", {}, t("Is this the card?")),
      advice &&
        warning(
          isPrinted
            ? t("Check it with care: {advice}.", { advice })
            : t("One more picture is needed, because {advice}.", { advice }),
        ),
      taught.twin && warning(t("This looks like {name}, which the deck has already.", { name: taught.twin })),
      !taught.stands && warning(t("As it was seen, this would fall over. Check it with care.")),
      h(
        "div",
        { class: "taught" },
        cardView(taught.scene),
        h("img", { class: "picture", src: taught.picture, alt: t("The parts as they were found") }),
      ),
      saveRow(nextName(cards), (name, points) => save(taught.pieces, name, points), taught.points ?? undefined),
      h(
        "div",
        { class: "row" },
        button(t("Mend"), () => mend(taught), { icon: "pencil" }),
        !advice && !isPrinted && another,
        button(t("Start again"), () => waitForNext(), { icon: "undo" }),
      ),
    );
    result.scrollIntoView({ block: "nearest" });
  };
  const columns = h("div", { class: "columns" }, photoSource(signal, t("Look"), look), result);
  waitForNext();
}
