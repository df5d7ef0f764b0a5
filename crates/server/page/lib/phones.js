// The QR codes that let phones in.

import { get } from "./api.js";
import { dialog, fill, h, svg } from "./dom.js";
import { field, select } from "./forms.js";
import { t } from "./words.js";

/** @typedef {{link: string, code: string[]}} Link */

/** Modules of white that a reader needs around a code. */
const QUIET_ZONE = 4;

/** @param {Link} link */
function code({ link, code }) {
  const side = code.length + 2 * QUIET_ZONE;
  const modules = code.flatMap((row, y) => [...row].map((mark, x) => (mark === "#" ? `M${x} ${y}h1v1h-1z` : "")));
  const look = { class: "qr", viewBox: `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`, role: "img" };
  const drawing = svg("svg", { ...look, "aria-label": t("QR code") }, svg("path", { d: modules.join("") }));
  return [drawing, h("a", { class: "address", href: link, target: "_blank" }, link)];
}

/**
 * Shows one code at a time, since whoever sees a team's code can see its card.
 * @param {number} [team]
 */
export async function phonesDialog(team) {
  /** @type {{address: string, phone: Link, teams: Link[]}[]} */
  const networks = await get("api/links");
  if (networks.length === 0) {
    const how = [t("Stop the referee with Ctrl-C, and start it as "), h("code", {}, "tableref play --lan"), "."];
    dialog(t("Phones are shut out"), h("p", {}, how, t(" The game goes on where it was.")));
    return;
  }
  const shown = h("div", { class: "stack centred" });
  /** @param {string} address */
  const show = (address) => {
    const network = networks.find((network) => network.address === address) ?? networks[0];
    fill(shown, code(team === undefined ? network.phone : network.teams[team]));
  };
  show("");
  const addresses = networks.map(({ address }) => /** @type {[string, string]} */ ([address, address]));
  dialog(
    team === undefined ? t("Scan to join from a phone") : t("For the ugg-tect's phone only"),
    shown,
    h("p", { class: "centred soft" }, t("The phone must be on the same Wi-Fi.")),
    networks.length > 1 && field(t("If it does not open, try another address"), select(addresses, undefined, show)),
  );
}
