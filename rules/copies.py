"""Which physical copy of a tile is where.

The rules see only kinds. The Olympiad's formats name copies, so this follows them alongside.
"""

from collections.abc import Iterable, Sequence

from rules.actions import PONG, Action, IllegalActionError
from rules.chairs import SEATS, Seat
from rules.events import Event
from rules.options import Rules
from rules.tiles import Tile
from rules.wall import DEALT, DEALT_PLACES, Setup

Piece = tuple[Tile, int]


class CopyTracker:
    """Follows one hand's events, in order, and fills in their `copies`."""

    def __init__(self, rules: Rules, setup: Setup) -> None:
        pieces = list(zip(setup.wall, setup.copies, strict=True))
        self._dealt = {
            setup.dealer.after(turn): [pieces[place] for place in places]
            for turn, places in enumerate(DEALT_PLACES[rules.deal])
        }
        self._wall = pieces[DEALT:]
        self._held: list[list[Piece]] = [[] for _ in SEATS]
        self._offered: Piece | None = None
        self.winning_tiles: tuple[Event, ...] = ()
        """For each win so far, the winning tile and then the other concealed ones."""

    def held(self, seat: Seat) -> tuple[Piece, ...]:
        """A seat's concealed tiles, in the order in which they came."""
        return tuple(self._held[seat])

    def check(self, seat: Seat, action: Action, copies: Sequence[int]) -> None:
        """Raise unless `copies` names, one for one, the tiles that a legal action gives up."""
        held = self._held[seat]
        tiles = action.tiles
        if action is PONG and self._offered:
            tiles = (self._offered[0],) * 2
        elif action.kind == "kong":
            tiles = tuple(tile for tile, _ in held if tile == action.tile)
        if len(copies) != len(tiles) or len(set(zip(tiles, copies, strict=True))) != len(tiles):
            raise IllegalActionError(f"{seat} must name {len(tiles)} different tiles to {action}")
        for tile, copy in zip(tiles, copies, strict=True):
            if (tile, copy) not in held:
                raise IllegalActionError(f"{seat} does not hold copy {copy} of {tile}")

    def follow(self, event: Event, named: Sequence[int] = ()) -> Event:
        """`named` are checked copies from the seat's hand; without them the newest ones go."""
        kind, seat, tiles, _ = event
        held = self._held[seat]
        if kind == "deal":
            pieces = self._dealt[seat]
            held += pieces
        elif kind in ("draw", "replacement"):
            pieces = [self._wall.pop(0 if kind == "draw" else -1)]
            held += pieces
            self._offered = None
        elif kind in ("chi", "pong", "open_kong"):
            assert self._offered is not None
            pieces = [self._offered, *_take(held, tiles[1:], named)]
        elif kind == "win":
            own = [piece for piece in held if piece[0] in tiles]
            pieces = ([self._offered] if self._offered else own[-1:]) if tiles else []
            shown = [*pieces, *sorted(piece for piece in held if piece not in pieces)]
            self.winning_tiles += (Event(kind, seat, *zip(*shown, strict=True)),)
        else:
            pieces = _take(held, tiles, () if kind == "flower" else named)
            self._offered = pieces[0] if kind in ("discard", "added_kong") else self._offered
        return Event(kind, seat, tiles, tuple(copy for _, copy in pieces))


def _take(held: list[Piece], tiles: Iterable[Tile], named: Sequence[int]) -> list[Piece]:
    taken = []
    for place, tile in enumerate(tiles):
        piece = (tile, named[place]) if named else [p for p in held if p[0] == tile][-1]
        held.remove(piece)
        taken.append(piece)
    return taken
