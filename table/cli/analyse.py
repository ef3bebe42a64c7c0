"""``tai16 analyse``."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, TypedDict

import typer

from table.cli.flags import flag
from table.cli.output import JsonFlag, fail, print_json, print_table
from table.cli.score import Melds

if TYPE_CHECKING:
    from rules import Hand, Meld, Tile


class Outlook(TypedDict):
    """How a hand stands before its next draw."""

    shanten: int
    waits: list[str]
    useful: dict[str, int]
    """The unseen copies of each kind that lowers the shanten."""
    left: int


def analyse(
    tiles: Annotated[
        list[str],
        typer.Argument(metavar="HAND...", help="16 or 17 concealed tiles, or fewer by threes."),
    ],
    melds: Melds = None,
    seen: Annotated[
        list[str] | None, flag("TILES", "Discards and other seats' melds.", "--seen")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show a hand's shanten, its waits and what each discard leaves."""
    from rules import shanten

    hand, laid, visible = _read(" ".join(tiles), melds or (), " ".join(seen or ()))
    if len(hand) % 3 == 1:
        outlook = _outlook(hand, laid, visible)
        if as_json:
            print_json({**outlook, "discards": []})
        else:
            print(_heading(hand, laid, outlook["shanten"]))
            label = "Waits" if outlook["waits"] else "Useful"
            print(f"{label}: {_useful(outlook)} ({outlook['left']} left)")
        return
    outlooks = {str(tile): _outlook(hand.minus(tile), laid, visible) for tile in hand.kinds()}
    ranked = sorted(outlooks.items(), key=lambda item: (item[1]["shanten"], -item[1]["left"]))
    if as_json:
        discards = [{"tile": tile, **after} for tile, after in ranked]
        print_json({"shanten": shanten(hand, laid), "waits": [], "discards": discards})
    else:
        print(_heading(hand, laid, shanten(hand, laid)))
        rows = [[tile, str(o["shanten"]), f"{o['left']:4}", _useful(o)] for tile, o in ranked]
        print_table(["Discard", "Shanten", "Left", "Useful tiles"], rows, left=4)


def _read(tiles: str, melds: Sequence[str], seen: str) -> tuple[Hand, list[Meld], Counter[Tile]]:
    """The concealed tiles, the melds, and every tile in sight. Flowers are set aside."""
    from rules import Hand
    from rules.notation.melds import parse_meld
    from rules.notation.tiles import parse_tiles
    from rules.scoring.checks import check_copies
    from rules.tiles import HAND_SIZE

    typed, laid = parse_tiles(tiles), [parse_meld(meld) for meld in melds]
    visible = [*typed, *parse_tiles(seen), *(tile for meld in laid for tile in meld.tiles)]
    check_copies(visible)
    concealed = [tile for tile in typed if not tile.is_flower]
    size = len(concealed) + 3 * len(laid)
    if not size % 3 or size > HAND_SIZE + 1:
        counting = ", counting three for each meld" if laid else ""
        fail(
            f"wrong count: a hand has {HAND_SIZE} or {HAND_SIZE + 1} tiles, "
            f"or fewer by threes, not {size}{counting}"
        )
    return Hand(concealed), laid, Counter(visible)


def _outlook(hand: Hand, melds: Sequence[Meld], visible: Counter[Tile]) -> Outlook:
    from rules import shanten, useful_tiles
    from rules.tiles import COPIES

    away = shanten(hand, melds)
    useful = {str(tile): COPIES - visible[tile] for tile in useful_tiles(hand, melds)}
    waits = [] if away else list(useful)
    return Outlook(shanten=away, waits=waits, useful=useful, left=sum(useful.values()))


def _heading(hand: Hand, melds: Sequence[Meld], away: int) -> str:
    state = {-1: " (complete)", 0: " (ready)"}.get(away, "")
    return f"{', '.join(map(str, (hand, *melds)))}: shanten {away}{state}"


def _useful(outlook: Outlook) -> str:
    return " ".join(f"{tile}×{left}" for tile, left in outlook["useful"].items()) or "none"
