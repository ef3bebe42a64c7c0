// A match's title, progress and scores.

import { el } from "./api.js";
import { t } from "./i18n.js";
import { points } from "./pieces.js";

export const isOver = (match) => Boolean(match) && !["waiting", "playing"].includes(match.status);

export function standings(match) {
  const isAway = (player) => player.connected === false && !isOver(match);
  const row = (player) =>
    el(
      "tr",
      {},
      el("td", {}, player.name, isAway(player) && el("small", { class: "loss" }, t("table.away"))),
      el("td", {}, player.wins),
      el("td", {}, points(player.score)),
    );
  const head = ["player", "wins", "score"].map((key) => el("th", {}, t(`table.${key}`)));
  const rows = match.players.toSorted((a, b) => b.score - a.score).map(row);
  return el("table", { class: "standings" }, el("thead", {}, el("tr", {}, head)), el("tbody", {}, rows));
}

export function matchPanel(match) {
  return [
    el("h1", {}, match.title || t("table.untitled")),
    el("p", { class: "muted" }, t(`table.${match.unit}`, match)),
    standings(match),
  ];
}
