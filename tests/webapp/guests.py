"""Visitors with real sockets, for tests that need no browser."""

import contextlib
import json
import time

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from webapp.bench.client import Visitor
from webapp.rooms.viewer import OVER

PATIENCE = 90


class Line:
    """A socket to a room, and the latest message of each type."""

    def __init__(self, visitor, room, **options):
        self.socket = connect(**{**visitor.socket_options(room), "max_queue": None, **options}).__enter__()
        self.latest = {}

    def send(self, kind, value=None, **more):
        self.socket.send(json.dumps({"type": kind, "value": value, **more}))

    def wait(self, kind, check=lambda message: True):
        deadline = time.monotonic() + PATIENCE
        while True:
            message = json.loads(self.socket.recv(max(deadline - time.monotonic(), 0.01)))
            assert time.monotonic() < deadline, f"no such {kind}; the latest was {self.latest.get(kind)}"
            self.latest[message["type"]] = message
            if message["type"] == kind and check(message):
                return message

    def phase(self, name):
        return self.wait("status", lambda status: status["phase"] == name)

    def step(self, at_least):
        return self.wait("frame", lambda frame: frame["step"] >= at_least)

    def closed(self):
        """Wait for the socket to close, and return the code."""
        try:
            self.wait("nothing")
        except ConnectionClosed as closing:
            return closing.rcvd and closing.rcvd.code

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()


def new_game(site, **form):
    visitor = Visitor(site.port)
    return visitor, visitor.post("/play/", {"tick_ms": 50, **form})


def play_out(visitor, room):
    """Stay to the end, reconnecting as the page does. Returns the last frame that was seen."""
    deadline, frame = time.monotonic() + 2 * PATIENCE, None
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError), Line(visitor, room) as line:
            code = line.closed()
            frame = line.latest.get("frame", frame)
            if code == OVER:
                return frame
        time.sleep(0.2)
    raise AssertionError("the game did not end")


def assert_stored_once(site, *rooms):
    """Each match is finished, whole, in one segment, and its actions replay to its score."""
    tokens = [room.split("/")[2] for room in rooms]
    found = site.shell(f"""
from planner.tally import tally_of
from webapp.rooms.records import stored_record
for row in StoredMatch.objects.filter(token__in={tokens!r}):
    record = stored_record(row)
    soups = len(tally_of(row.kitchen, record.actions).deliveries)
    once = len({{(d.step, d.seat) for d in record.decisions}}) == len(record.decisions)
    print(row.status, row.segments.count(), len(record.actions) == row.steps, 20 * soups == row.score, once)
""")
    assert found.splitlines() == ["finished 1 True True True"] * len(rooms)
