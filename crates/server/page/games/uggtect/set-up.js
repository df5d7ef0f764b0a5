// The teams of Ugg-Tect, their cards, and the variant.

import { get } from "../../lib/api.js";
import { button, fill, h } from "../../lib/dom.js";
import { choice, field, nameBox, numberBox, select, setUpPanels, toggle } from "../../lib/forms.js";
import { animal } from "../../lib/players.js";
import { t } from "../../lib/words.js";

export const TEAM_NAMES = [t("Lions"), t("Mammoths")];
const [USUAL_MINUTES, USUAL_TOLERANCE, MAX_PLAYERS, MAX_IN_ONE_TEAM] = [30, 10, 8, 4];
const UNTAUGHT = JSON.stringify({ kind: "untaught" });
/** @type {[string, string][]} */
const VARIANTS = [
  ["points", t("First to 10")],
  ["time", t("Time limit")],
  ["single", t("Single team")],
];
/** @type {[string, string][]} */
const SIDES = [
  ["near", t("on the camera's side")],
  ["far", t("facing the camera")],
  ["left", t("at the picture's left")],
  ["right", t("at the picture's right")],
];

/** @param {number} member */
const memberName = (member) => t("Player {number}", { number: member + 1 });

/** @param {any} last */
export async function setUp(last) {
  const chosen = { hidden_scores: false, printed: false, workers: "near", tolerance: USUAL_TOLERANCE, ...last };
  chosen.variant = last.teams?.length === 1 ? "single" : last.minutes ? "time" : "points";
  chosen.minutes ??= USUAL_MINUTES;
  /** @type {{name: string, members: string[]}[]} */
  const teams = [0, 1].map((team) => last.teams?.[team] ?? { name: "", members: ["", ""] });
  const playing = () => teams.slice(0, chosen.variant === "single" ? 1 : 2);
  const set = (/** @type {string} */ key) => (/** @type {unknown} */ value) => Object.assign(chosen, { [key]: value });

  const list = h("div", { class: "stack" });
  const minutesField = field(t("Minutes"), numberBox(chosen.minutes, [1, 240], set("minutes")));
  /** @param {() => unknown} change */
  const redraw = (change) => {
    change();
    minutesField.hidden = chosen.variant === "points";
    const most = playing().length === 1 ? MAX_IN_ONE_TEAM : MAX_PLAYERS;
    const isFull = playing().flatMap((team) => team.members).length >= most;
    const boxes = playing().map((team, index) => {
      const { members } = team;
      const names = members.map((name, member) =>
        nameBox(memberName(member), name, (name) => members.splice(member, 1, name)),
      );
      const more = {
        icon: "plus",
        "aria-label": t("Add a player to {team}", { team: TEAM_NAMES[index] }),
        disabled: isFull,
      };
      const fewer = {
        icon: "cross",
        "aria-label": t("Remove a player from {team}", { team: TEAM_NAMES[index] }),
        disabled: members.length <= 2,
      };
      return [
        h(
          "div",
          { class: "name-row" },
          animal(index),
          nameBox(TEAM_NAMES[index], team.name, (name) => Object.assign(team, { name })),
          button("", () => redraw(() => members.push("")), more),
          button("", () => redraw(() => members.pop()), fewer),
        ),
        h("div", { class: "members" }, names),
      ];
    });
    fill(list, boxes, h("small", {}, t("The first player of each team is its first ugg-tect.")));
  };
  redraw(() => {});

  /** @type {[object, string][]} */
  const decks = await get("api/uggtect/decks");
  /** @type {[string, string][]} */
  const offered = decks.map(([deck, title]) => [JSON.stringify(deck), title]);
  const deck = select(
    [...offered, [UNTAUGHT, t("The box's cards, not taught: each is read when it is shown")]],
    JSON.stringify(last.deck),
  );
  const element = setUpPanels(
    list,
    choice(t("Variant"), VARIANTS, chosen.variant, (variant) => redraw(() => set("variant")(variant))),
    minutesField,
    field(t("Cards"), deck),
    h(
      "small",
      {},
      t("Measure your parts and teach your cards in the "),
      h("a", { href: "#workshop" }, t("workshop")),
      ".",
    ),
    h(
      "div",
      {},
      toggle(t("We draw these cards on paper"), chosen.printed, set("printed")),
      toggle(
        t("The opponents vote first, and the camera judges only after a protest"),
        chosen.vote_first,
        set("vote_first"),
      ),
      toggle(t("Scores are hidden until the end"), chosen.hidden_scores, set("hidden_scores")),
      toggle(t("No claims: a finished monument scores by itself"), chosen.automatic, set("automatic")),
    ),
    h(
      "details",
      {},
      h("summary", {}, t("More")),
      h(
        "div",
        { class: "stack" },
        field(t("The workers sit"), select(SIDES, chosen.workers, set("workers"))),
        field(t("A part may stray by this many millimetres"), numberBox(chosen.tolerance, [2, 100], set("tolerance"))),
      ),
    ),
  );
  const choices = () => ({
    ...chosen,
    teams: playing().map(({ name, members }, team) => ({
      name: name || TEAM_NAMES[team],
      members: members.map((name, member) => name || memberName(member)),
    })),
    minutes: chosen.variant === "points" ? null : chosen.minutes,
    deck: JSON.parse(deck.value),
    printed: chosen.printed || deck.value === UNTAUGHT,
    automatic: chosen.automatic && deck.value !== UNTAUGHT,
  });
  return { element, choices };
}
