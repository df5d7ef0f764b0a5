// Ugg-Tect on the page.

import { t } from "../../lib/words.js";
import { points } from "./cards.js";
import { rulingPanel } from "./claim.js";
import { dispute, recording } from "./dispute.js";
import { phone } from "./phone.js";
import { setUp, TEAM_NAMES } from "./set-up.js";
import { PLACING, table } from "./table.js";

/** @type {import("../../games.js").GamePage} */
export const uggtect = {
  title: "Ugg-Tect",
  tagline: t("One or two teams build in the Stone Age tongue."),
  placing: PLACING,
  setUp,
  table,
  phone,
  epilogue: rulingPanel,
  work: t("One monument"),
  dispute,
  recording,
  playerName: (team) => TEAM_NAMES[team],
  points,
};
