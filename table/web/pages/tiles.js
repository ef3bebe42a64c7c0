// Tiles as elements, with their names and their order. CSS sizes them with `--w`.

import { el } from "./api.js";
import { face } from "./faces.js";
import { addWords, t } from "./i18n.js";

addWords({
  "tile.m": ["{rank} characters", "{numeral}萬"],
  "tile.p": ["{rank} dots", "{numeral}筒"],
  "tile.s": ["{rank} bamboo", "{numeral}索"],
  "tile.E": ["East wind", "東風"],
  "tile.S": ["South wind", "南風"],
  "tile.W": ["West wind", "西風"],
  "tile.N": ["North wind", "北風"],
  "tile.C": ["Red dragon", "紅中"],
  "tile.F": ["Green dragon", "青發"],
  "tile.B": ["White dragon", "白板"],
  "tile.f1": ["Spring", "春"],
  "tile.f2": ["Summer", "夏"],
  "tile.f3": ["Autumn", "秋"],
  "tile.f4": ["Winter", "冬"],
  "tile.f5": ["Plum", "梅"],
  "tile.f6": ["Orchid", "蘭"],
  "tile.f7": ["Chrysanthemum", "菊"],
  "tile.f8": ["Bamboo flower", "竹"],
  "tile.back": ["Face-down tile", "蓋著的牌"],
});

const ORDER = [
  ...[..."mps"].flatMap((suit) => [..."123456789"].map((rank) => rank + suit)),
  ..."ESWNCFB",
  ...[..."12345678"].map((number) => `f${number}`),
];
const faces = new Map([null, ...ORDER].map((name) => [name, face(name)]));

export const sorted = (names) => names.toSorted((a, b) => ORDER.indexOf(a) - ORDER.indexOf(b));

export function tileName(name) {
  const rank = Number(name?.[0]);
  if (!rank) return t(`tile.${name ?? "back"}`);
  return t(`tile.${name[1]}`, { rank, numeral: "一二三四五六七八九"[rank - 1] });
}

/** A tile, or with null its back. `marks` are further classes; false ones are left out. */
export function tile(name = null, ...marks) {
  const classes = ["tile", !name && "back", ...marks].filter(Boolean).join(" ");
  const attrs = { class: classes, role: "img", "aria-label": tileName(name), "data-tile": name };
  return el("span", { ...attrs, title: name && tileName(name) }, faces.get(name).cloneNode(true));
}
