import asyncio

import pytest

from causal.errors import InputError
from webapp.core.limits import VIEWERS
from webapp.rooms.audience import Audience
from webapp.rooms.consumer import RoomConsumer
from webapp.rooms.viewer import Viewer


def test_a_frozen_browser_skips_frames_instead_of_piling_them_up():
    async def watch():
        consumer, audience, sent = RoomConsumer(), Audience(), asyncio.Queue()
        consumer.base_send = sent.put
        audience.add(Viewer(None, False, True, consumer._queue, consumer._end))
        for step in range(1000):
            audience.show("frame", {"step": step})
        audience.dismiss(4001)
        await consumer._write()
        return [sent.get_nowait() for _ in range(sent.qsize())]

    frame, closing = asyncio.run(watch())
    assert frame["text"] == '{"step":999}' and closing["code"] == 4001


def test_a_room_full_of_spectators_still_takes_its_player():
    audience = Audience()
    for _ in range(VIEWERS):
        audience.add(Viewer(None, False, True, print, print))
    with pytest.raises(InputError, match="full"):
        audience.add(Viewer(None, False, True, print, print))
    audience.add(Viewer(0, True, True, print, print))
    assert audience.seats == {0}
