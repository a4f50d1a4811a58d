"""A stored match as the messages that its room sent."""

from planner.decision import Decision
from planner.tally import tallies
from webapp.rooms import wire
from webapp.rooms.models import StoredMatch
from webapp.rooms.records import stored_parts


def replay_of(row: StoredMatch) -> wire.Message:
    parts = stored_parts(row)
    frames, work, hands = [], [], None
    intents = [(None, None), *parts["intents"]]
    for (game, tally), intent in zip(tallies(row.kitchen, parts["actions"]), intents, strict=True):
        state = game.state
        frames.append(wire.frame(state, game.score, intent))
        held = [body.held for body in state.bodies]
        if held != hands or state.step == len(parts["actions"]):
            work.append({**wire.work(state.step, tally), "deliveries": None})
        hands = held
    decisions = [
        wire.decision(Decision.from_json(decision), wait, row)
        for decision, wait in zip(parts["decisions"], parts["waits"], strict=True)
    ]
    return {
        "frames": frames,
        "work": work,
        "deliveries": tally.deliveries,
        "decisions": decisions,
        "models": wire.models(row.made_with.get("sca", [None, None])),
        "status": row.status,
        "error": row.error,
        "stats": row.stats,
        "made_with": row.made_with,
    }
