"""Views for the search tests: made to order, or met in seeded play."""

from rules import Seat
from rules.notation.melds import parse_melds
from rules.notation.tiles import parse_tiles
from rules.options import as_rules
from rules.positions import Holding, Position
from tests.rules.playing import played


def holding(tiles="", melds=(), discards="", **more):
    return Holding(parse_tiles(tiles), parse_melds(melds), discards=parse_tiles(discards), **more)


def turn(own, rules="taiwan", live=40, **others):
    """South has just drawn the last of its tiles. East deals."""
    holdings = {Seat(chair): held for chair, held in others.items()}
    holdings[Seat.S] = holding(own) if isinstance(own, str) else own
    game = Position(as_rules(rules), Seat.S, holdings, live=live).in_mid_hand()
    # The discards that a position makes up to shorten its wall would pass for signs.
    discards = tuple(holdings.get(seat, Holding()).discards for seat in Seat)
    return game.view(Seat.S)._replace(discards=discards)


def views(rules, seeds):
    for seed in seeds:
        for game in played(as_rules(rules), seed)[0]:
            yield from map(game.view, game.to_act)
