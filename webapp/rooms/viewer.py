"""Someone who has a room open, as the room sees them."""

from collections.abc import Callable
from dataclasses import dataclass

# Why a socket is closed. The page reconnects by itself after AGAIN alone.
AGAIN, OVER, GONE, FULL, IDLE = 4000, 4001, 4002, 4003, 4004


@dataclass(eq=False)
class Viewer:
    seat: int | None
    controls: bool  # may pause, step and set the pace and gamma
    panels: bool  # false for a thumbnail, which needs no decisions
    # Takes a topic and a text. An unsent text is replaced by a later one on its topic.
    send: Callable[[str, str], None]
    close: Callable[[int], None]
