"""Recording play, and learning a kitchen's own causal model from the teacher's."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from causal.learn import learn
from causal.model import Model
from causal.table import Table
from planner.chefs.expert import advise
from planner.control.controller import Controller
from planner.control.floor import floor_of
from planner.kitchen.engine import Game
from planner.kitchen.human import human_games
from planner.kitchen.layout import COUNTER, ONIONS, SERVING, Kitchen, around
from planner.kitchen.state import ACTIONS, COOK_TICKS, POT_SIZE, Action, Body, Item, Pot, State
from planner.labelling import Moment, Observer, Row, rows_of, table_of
from planner.match import PERSON, Setup, play, replay
from planner.models import Models
from planner.skills import SKILLS

EPISODE = 400
SHORT_EPISODE = 134  # long enough that most of it is not the end of a game
LESSON = 50  # steps: many short games from different starts show more situations than a few long ones
LESSONS = 66
PRACTICES = 44
SPARSITY = 0.4  # the teacher's rows have no noise, and its rare rules are those that end a deadlock
NAP = 20  # steps


class Manner(NamedTuple):
    """A lesson's partner, as its chances of doing something other than the teacher would."""

    pause: float = 0.0
    any_key: float = 0.0
    any_skill: float = 0.0
    nap: float = 0.0  # after finishing a skill, and so in front of a station
    post: str = ""  # the kind of station that it starts in front of


MANNERS = (
    Manner(),
    Manner(pause=0.5),
    Manner(nap=0.4),
    Manner(pause=0.3, any_key=0.1, any_skill=0.3),
    Manner(),
    Manner(any_key=1),
    Manner(pause=0.2, nap=0.4),
    Manner(pause=0.2, any_skill=0.6),
    Manner(pause=1),
    Manner(pause=1, post=ONIONS),
    Manner(pause=1, post=SERVING),
)
ITEMS: tuple[Item, ...] = ("onion", "onion", "dish", "dish", "soup")


def learn_kitchen(kitchen: Kitchen) -> Model:
    """Learn from the teacher's play, then again with its advice in the states that the pupil reaches."""
    rng = random.Random(0)
    rows = [row for lesson in range(LESSONS) for row in _lesson(kitchen, lesson, rng, None)]
    pupil = learn(table_of(rows), sparsity=SPARSITY)
    rows += [row for lesson in range(PRACTICES) for row in _lesson(kitchen, lesson, rng, pupil)]
    return replace(learn(table_of(rows), sparsity=SPARSITY), settings={"sparsity": SPARSITY})


def _lesson(kitchen: Kitchen, number: int, rng: random.Random, pupil: Model | None) -> Iterator[Row]:
    """The teacher's choice at both seats' decision points. With a pupil, the pupil's choice is played."""
    manners = [Manner(), MANNERS[number % len(MANNERS)]]
    if number // len(MANNERS) % 2:
        manners.reverse()
    game = Game(kitchen, _any_start(kitchen, rng, manners) if number else None)
    observers = [Observer(kitchen, seat, LESSON if number % 4 == 3 else None) for seat in (0, 1)]
    controllers = [Controller(rng.getrandbits(32)) for _ in (0, 1)]
    skills, wakes = ["wait", "wait"], [0, 0]
    held = [body.held for body in game.state.bodies]
    for step in range(LESSON):
        keys: list[Action] = []
        for seat, manner in enumerate(manners):
            moment = observers[seat].see(game.state)
            if moment.deciding:
                advice = advise(moment)
                yield Row(game.state.step, moment.facts, advice)
                skills[seat] = _best(pupil, moment) if pupil else advice
                if rng.random() < manner.any_skill:
                    skills[seat] = rng.choice([skill for skill in SKILLS if skill not in moment.faults])
            if moment.view.me.held != held[seat] and rng.random() < manner.nap:
                wakes[seat] = step + NAP
            held[seat], luck = moment.view.me.held, rng.random()
            if step < wakes[seat] or luck < manner.pause:
                keys.append("stay")
            elif luck < manner.pause + manner.any_key:
                keys.append(rng.choice(ACTIONS))
            else:
                keys.append(controllers[seat].act(moment.view, skills[seat]))
        game.step((keys[0], keys[1]))


def _best(pupil: Model, moment: Moment) -> str:
    scores = pupil.scores(moment.facts)
    return max((skill for skill in SKILLS if skill not in moment.faults), key=scores.__getitem__)


def _any_start(
    kitchen: Kitchen, rng: random.Random, manners: Sequence[Manner] = (Manner(), Manner())
) -> State:
    posts = ({near for cell in kitchen.cells(manner.post) for near in around(cell)} for manner in manners)
    cells = [
        rng.choice(sorted(region & post or region))
        for region, post in zip(kitchen.regions, posts, strict=True)
    ]
    first, second = (
        Body(cell, "north", rng.choice((None, None, *ITEMS)))
        for cell in (cells if cells[0] != cells[1] else kitchen.starts)
    )
    levels = {cell: rng.choice((0, 1, 2, POT_SIZE, POT_SIZE)) for cell in kitchen.start.pots}
    pots = {cell: Pot(n, rng.randint(1, COOK_TICKS) if n == POT_SIZE else 0) for cell, n in levels.items()}
    counters = [c for c in kitchen.cells(COUNTER) if any(c in reach for reach in kitchen.within_reach)]
    littered = rng.sample(counters, min(rng.choice((0, 0, 1, 2, 4)), len(counters)))
    if rng.random() < 0.4:  # people pile things on the counters between them
        littered += [cell for cell in floor_of(kitchen).hatches[:6] if rng.random() < 0.85]
    items = rng.choice((ITEMS, ITEMS, ITEMS[:1], ITEMS[:3]))
    return State(0, (first, second), pots, {cell: rng.choice(items) for cell in littered})


def record_games(
    kitchen: Kitchen, source: str, models: Models, *, seed: int, steps: int, varied: bool = True
) -> list[list[State]]:
    """The states of each game. `varied` games are short, and all but the first begin anywhere.

    From the usual start a chef with itself soon repeats one cycle, in which every fact predicts the next
    skill as well as its true causes do, and an agent that learned from it is lost in any other game.
    """
    if source.strip().lower() == PERSON:
        return [list(game.states) for game in human_games(kitchen, "all")]
    rng, length, games = random.Random(seed), SHORT_EPISODE if varied else EPISODE, []
    for episode, played in enumerate(range(0, steps, length)):
        start = _any_start(kitchen, rng) if varied and episode else None
        setup = Setup(kitchen, (source, source), min(length, steps - played), seed, episode, start=start)
        games.append(list(replay(kitchen, play(setup, models).record.actions, start)))
    return games


def record_play(kitchen: Kitchen, source: str, models: Models, *, seed: int = 0, steps: int = 4000) -> Table:
    """Both seats' decisions in the recorded human games, or in `steps` steps of a chef's self-play."""
    games = record_games(kitchen, source, models, seed=seed, steps=steps)
    return table_of(row for states in games for seat in (0, 1) for row in rows_of(kitchen, states, seat))
