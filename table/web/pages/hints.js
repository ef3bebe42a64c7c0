// How far the hand is from ready, and what each discard would leave.

import { el } from "./api.js";
import { t } from "./i18n.js";
import { tile } from "./tiles.js";

const distance = (shanten) =>
  t(shanten < 0 ? "hints.complete" : shanten ? "hints.away" : "hints.ready", { shanten });

const outlook = ({ shanten, waits }) =>
  el("span", { class: "outlook" }, el("span", {}, distance(shanten)), waits.map((w) => tile(w)));

/** The discards come best first. */
export function bestDiscards({ discards }) {
  const isBest = ({ shanten, left }) => shanten === discards[0].shanten && left === discards[0].left;
  return discards.filter(isBest).map((each) => each.tile);
}

export function discardHint(after) {
  const left = el("span", { class: "muted" }, t("hints.left", after));
  return [tile(after.tile), outlook(after), left];
}

export function hintsPanel(hints) {
  const rows = hints.discards.map((after) => el("li", {}, discardHint(after)));
  return [el("p", {}, outlook(hints)), rows.length > 0 && el("ol", { tabindex: 0 }, rows)];
}
