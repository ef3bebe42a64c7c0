"""A transposition table: `slots` leads from a key to its node, and nodes are numbered as added.

A slot counts only if its node points back to it, so `nodes = 0` clears the table.
"""

from typing import Any

from seats.search.compiled import Record, kernel
from seats.search.model import NONE


def table_fields(most_nodes: int) -> list[Any]:
    """For the layout of a record that holds a table. `most_nodes` is a power of two."""
    return [
        ("slots", "i4", 2 * most_nodes),
        ("keys", "i8", most_nodes),
        ("homes", "i4", most_nodes),
        ("nodes", "i8"),
    ]


@kernel
def _is_taken(table: Record, slot: int) -> bool:
    node = table.slots[slot]
    return bool(node < table.nodes and table.homes[node] == slot)


@kernel
def _slot_of(table: Record, key: int) -> int:
    """Where the key is, or would go."""
    last = len(table.slots) - 1
    slot = key >> 8 & last
    while _is_taken(table, slot) and table.keys[table.slots[slot]] != key:
        slot = slot + 1 & last
    return slot


@kernel
def find_node(table: Record, key: int) -> int:
    """NONE if the key is new."""
    slot = _slot_of(table, key)
    return int(table.slots[slot]) if _is_taken(table, slot) else NONE


@kernel
def add_node(table: Record, key: int) -> int:
    """For a key that is new."""
    node, slot = int(table.nodes), _slot_of(table, key)
    table.slots[slot], table.keys[node], table.homes[node] = node, key, slot
    table.nodes += 1
    return node
