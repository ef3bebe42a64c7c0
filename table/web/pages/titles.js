// What a match is called.

/** One with no title goes by its players. */
export const titleOf = (match) => match.title || match.players.map(({ name }) => name).join(" · ");
