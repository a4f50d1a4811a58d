"""Chefs that misbehave on request, and a cache that lets the agent play with no language model loaded."""

import os
import random
import time
from pathlib import Path

from planner.llm.prompt import cache_name, situations
from planner.skills import SKILLS

REGISTERED = ",".join(f"{name}={__name__}:{name}" for name in ("gated", "fragile"))


def gated(state, me):
    """Stops in the middle of its match for as long as the file $GATE exists."""
    while state.timestep == 20 and Path(os.environ["GATE"]).exists():
        time.sleep(0.05)
    return me.random.randrange(6)


def fragile(state, me):
    """Fails in seat 0 for as long as the file $GATE exists."""
    if state.timestep == 20 and me.index == 0 and Path(os.environ["GATE"]).exists():
        raise RuntimeError("dropped <b>the</b> soup")
    return "stay"


def warm_cache(store, llm):
    chance, scores = random.Random(0), {}
    for prompt in situations():
        weights = [chance.random() for _ in SKILLS]
        scores[prompt] = {skill: weight / sum(weights) for skill, weight in zip(SKILLS, weights, strict=True)}
    store.add_llm_scores(cache_name(llm), scores)
