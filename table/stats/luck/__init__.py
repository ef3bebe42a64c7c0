"""How much of a hand's payments the tiles brought, by control variates.

At the deal and at each draw, a fixed critic values the tile that came and all that could have come.
The difference from their average has a mean of zero however poor the critic is, so taking it from
the payments leaves them unbiased; the better the critic, the less noise is left.
"""
