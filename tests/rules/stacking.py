"""Hands dealt from a stacked wall, and a short way to play them.

    game = stack("taiwan", E="3s", W="123m 456m 789m 123p 99s 45s", draws="? 6s")
    game = play(game, "E discard 3s", "W win")

Name only the tiles that matter. The rest are chosen so that, as far as the tiles left allow,
no other claim or win gets in the way.
"""

from collections import Counter

from rules import Game, Seat, waits
from rules.invariants import check_invariants
from rules.notation.tiles import parse_tiles
from rules.options import as_rules
from rules.tiles import FLOWERS, TILES, starts_run
from rules.wall import DEAD_WALL, DEALT, DEALT_PLACES, full_set

_RUNS = [set(TILES[tile : tile + 3]) for tile in TILES if starts_run(tile)]
_CHI_TARGETS = {
    (one, other): {third for run in _RUNS if {one, other} < run for third in run - {one, other}}
    for one in TILES
    for other in TILES
    if one != other
}


def stack(rules="taiwan", *, draws="", replacements="", last="", dealer="E", **named):
    """A game just dealt.

    `E`, `S`, `W`, `N`: tiles dealt to that chair, flowers too. The dealer's last is its 17th.
    `draws`: the first tiles drawn. `replacements`: those from the back, in the order taken.
    `last`: the last live tiles, once all the `replacements` have been taken.
    In these three, ``?`` is any harmless tile. Flowers not named lie in the dead wall.
    Other keywords (`dice`, `streak`, `round_wind`) go to `Game.deal`.
    """
    rules, dealer = as_rules(rules), Seat(dealer)
    hands = {seat: list(parse_tiles(named.pop(seat.name, ""))) for seat in Seat}
    draws, replacements, last = map(_with_gaps, (draws, replacements, last))
    in_wall = [tile for tile in draws + replacements + last if tile is not None]
    given = Counter(in_wall + [tile for hand in hands.values() for tile in hand])
    spare = Counter(tile for tile, _ in full_set(rules))
    assert not given - spare, f"too many of {list(given - spare)}"
    spare -= given

    wall = [None] * len(full_set(rules))
    for turn, places in enumerate(DEALT_PLACES[rules.deal]):
        seat = dealer.after(turn)
        assert len(hands[seat]) <= len(places), f"too many tiles for {seat}"
        while len(hands[seat]) < len(places):
            hands[seat].insert(0, _take_filler(hands[seat], spare, given))
        for place, tile in zip(places, hands[seat], strict=True):
            wall[place] = tile

    back = len(wall) - len(replacements)
    wall[DEALT : DEALT + len(draws)] = draws
    wall[back:] = replacements[::-1]
    wall[back - DEAD_WALL - len(last) : back - DEAD_WALL] = last
    flowers = [flower for flower in FLOWERS if spare.pop(flower, 0)]
    wall[back - DEAD_WALL : back - DEAD_WALL + len(flowers)] = flowers

    # The most harmless go where they are met first, which leaves the worst for the dead wall.
    harm = _harm(hands.values())
    rest = iter(sorted(spare.elements(), key=lambda tile: (harm[tile], tile)))
    soonest = [*range(DEALT, DEALT + len(draws)), *range(back - 2, len(wall))]
    for place in [*soonest, *range(len(wall))]:
        wall[place] = wall[place] or next(rest)
    game = Game.deal(rules, wall=wall, dealer=dealer, **named)
    check_invariants(game)
    return game


def play(game, *steps):
    """Make steps such as ``"E discard 5m"`` or ``"S chi 46m, W pong"``.

    Others who are asked about a tile pass, and ``"pass"`` has them all do so. ``"S discard"``
    discards the tile just drawn.
    """
    for step in steps:
        moves = dict.fromkeys(game.to_act, "pass") if game.offer else {}
        for move in step.split(",") if step != "pass" else ():
            chair, action = move.split(maxsplit=1)
            drawn = game.view(chair).drawn
            moves[Seat(chair)] = f"discard {drawn}" if action == "discard" else action
        game = _step(game, moves)
    return game


def drift(game, until=lambda game: False):
    """Make default moves until `until(game)` holds or the hand is over."""
    while not game.over and not until(game):
        game = _step(game, {seat: game.view(seat).default_action() for seat in game.to_act})
    return game


def turn_of(chair):
    """For `drift`: that chair has a tile to discard."""
    return lambda game: game.offer is None and game.to_act == (Seat(chair),)


def live_tiles(count):
    """For `drift`: no more than this many are left."""
    return lambda game: game.view("E").live <= count


def choices(game):
    """Who is asked, and what: ``{"S": ["chi 46m", "pass"]}``."""
    return {seat.name: list(game.view(seat).legal) for seat in game.to_act}


def told(game):
    """The last step's events, as text."""
    return [str(event) for event in game.events]


def _step(game, moves):
    after = game.step(moves)
    check_invariants(after, game)
    return after


def _with_gaps(text):
    return [tile for part in text.split("?") for tile in (None, *parse_tiles(part))][1:]


def _claimable_with(tile, hand):
    """The kinds that `tile` and one tile of `hand` could pong or chi."""
    return {kind for held in hand for kind in _CHI_TARGETS.get((tile, held), {tile} & {held})}


def _take_filler(hand, spare, given):
    def cost(tile):
        claimable = _claimable_with(tile, hand)
        return len(claimable & given.keys()), hand.count(tile) > 1, len(claimable), -spare[tile]

    tile = min((tile for tile in TILES if spare[tile]), key=cost)
    spare[tile] -= 1
    return tile


def _harm(hands):
    harm = Counter()
    for dealt in hands:
        hand = [tile for tile in dealt[:16] if not tile.is_flower]
        for place, tile in enumerate(hand):
            harm.update(_claimable_with(tile, hand[:place]))
        harm.update(dict.fromkeys(waits(hand) if len(hand) == 16 else (), 1000))
    return harm
