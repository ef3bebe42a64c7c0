// Where hands come from. A source has a `title`, a `total`, `listed()` and `replay(place)`.

import { api } from "./api.js";
import { t } from "./i18n.js";
import { titleOf } from "./titles.js";

const PAGE = 100;

export function uploadedHands(title, replays) {
  return {
    title,
    total: replays.length,
    listed: () => replays.map(({ table, end }, place) => [place, { ...table, wins: end.wins }]),
    replay: async (place) => replays[place],
  };
}

/** A run's hands, and the place among them of one hand; of the first, if `number` is null. */
export async function storedHands(match, game, number) {
  const path = `/api/matches/${encodeURIComponent(match)}`;
  const fetchHand = (hand) => api(`${path}/hands/${hand.number}?game=${hand.game}`);
  // A run may have millions of hands, so only the pages that are visited are listed.
  const known = new Map();
  const source = {
    match,
    title: titleOf(await api(path)),
    total: 0,
    listed: () => [...known].sort(([one], [other]) => one - other),
    replay: async (place) => fetchHand(await handAt(place)),
  };

  async function handAt(place) {
    if (!known.has(place) || place === source.total - 1) {
      const offset = place - (place % PAGE);
      const { hands, total } = await api(`${path}/hands?limit=${PAGE}&offset=${offset}`);
      hands.forEach((hand, index) => known.set(offset + index, hand));
      source.total = total;
    }
    return known.get(place);
  }

  const first = await handAt(0);
  if (number === null) {
    if (!first) throw new Error(t("replay.no_hands"));
    return { source, place: 0 };
  }
  let [low, high] = [0, source.total - 1];
  while (low <= high) {
    const place = (low + high) >> 1;
    const hand = await handAt(place);
    const order = hand.game - game || hand.number - number;
    if (order === 0) return { source, place };
    [low, high] = order < 0 ? [place + 1, high] : [low, place - 1];
  }
  // The server can say why: the hand may be held back, or not exist.
  await fetchHand({ game, number });
  throw new Error(t("replay.no_hands"));
}
