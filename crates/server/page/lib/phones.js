// The QR codes that let phones in.

import { get, post } from "./api.js";
import { button, dialog, fill, h, svg } from "./dom.js";
import { field, select } from "./forms.js";
import { cameraOf, watch } from "./state.js";
import { t } from "./words.js";

/** @typedef {{link: string, code: string[]}} Link */

/** The source whose frames come from a browser. */
export const BROWSER = "browser";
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

/** What a phone's browser shows once, and the way past it. */
function warningHelp() {
  return h(
    "figure",
    { class: "warning-help" },
    h("img", { src: "art/browser-warning.svg", alt: "" }),
    h(
      "figcaption",
      {},
      t(
        "The phone warns once that it does not know this computer. Tap Advanced or Show Details, and then go on to the page.",
      ),
    ),
  );
}

/**
 * Shows one code at a time, since whoever sees a team's code can see its card.
 * @param {string} title
 * @param {(links: {phone: Link, dispute: Link, camera: Link, teams: Link[]}) => Link} pick
 * @param {Node} [other] Another way to do the same.
 */
async function codeDialog(title, pick, other) {
  const body = h("div", { class: "stack centred" });
  const load = async () => {
    /** @type {{address: string, phone: Link, dispute: Link, camera: Link, teams: Link[]}[]} */
    const networks = await get("api/links");
    if (networks.length === 0) {
      const open = button(t("Let phones in"), () => post("api/links").then(load), {
        icon: "phone",
        class: "primary big",
      });
      return fill(body, h("p", {}, t("Phones on your Wi-Fi can then join, but only by a code on this screen.")), open);
    }
    const shown = h("div", { class: "stack centred" });
    /** @param {string} address */
    const show = (address) => fill(shown, code(pick(networks.find((it) => it.address === address) ?? networks[0])));
    show("");
    const addresses = networks.map(({ address }) => /** @type {[string, string]} */ ([address, address]));
    fill(
      body,
      shown,
      h("p", { class: "soft" }, t("The phone must be on the same Wi-Fi.")),
      warningHelp(),
      networks.length > 1 && field(t("If it does not open, try another address"), select(addresses, undefined, show)),
    );
  };
  await load();
  return dialog(title, body, other);
}

/** @param {number} [team] */
export function phonesDialog(team) {
  return team === undefined
    ? codeDialog(t("Scan to join from a phone"), (links) => links.phone)
    : codeDialog(t("For the ugg-tect's phone only"), (links) => links.teams[team]);
}

export const disputeCodeDialog = () =>
  codeDialog(t("Scan, and take the pictures with the phone"), (links) => links.dispute);

/**
 * It closes by itself once the picture has come.
 * @param {import("./state.js").Role} role
 */
export async function cameraCodeDialog(role) {
  // A tab in the background stops filming, and a window of its own does not.
  const here = button(t("Or use this computer's browser"), () => open("film", `film-${role}`, "width=480,height=480"), {
    icon: "camera",
  });
  const box = await codeDialog(
    t("Scan with the phone that will be the camera"),
    (links) => links.camera,
    h("div", { class: "row centred" }, here),
  );
  const closed = new AbortController();
  box.addEventListener("close", () => closed.abort());
  watch(
    closed.signal,
    () => cameraOf(role)?.source === BROWSER && cameraOf(role)?.size !== null,
    (hasCome) => hasCome && box.close(),
  );
}
