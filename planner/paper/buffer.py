"""Phase 1 of "CausalPlan": collect the buffer, relabel it (B.1) and learn the matrix from it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import torch

from causal.model import Model
from causal.paper import learn_paper
from causal.table import Table
from planner.kitchen.layout import Kitchen
from planner.kitchen.state import State
from planner.models import Models
from planner.paper.facts import PAPER_SKILLS, Tracker, fact_groups
from planner.paper.training import CPU_SIZE, PAPER_SIZE, Training
from planner.teaching import record_games

LLM_ALONE = "causalplan:profile=paper,scoring=exact,sca=none,samples=1,backup=off"


def relabelled(kitchen: Kitchen, states: Sequence[State], seat: int) -> Iterator[tuple[tuple[str, ...], str]]:
    """B.1: each step's facts, labelled with the skill that it finished or else the last one finished."""
    tracker = Tracker(kitchen, seat)
    facts = tracker.see(states[0])
    for state in states[1:]:
        before, facts = facts, tracker.see(state)
        if tracker.last_skill:
            yield before, tracker.last_skill


def buffer_table(kitchen: Kitchen, games: Sequence[Sequence[State]]) -> Table:
    groups = fact_groups(kitchen)
    rows = (row for states in games for seat in (0, 1) for row in relabelled(kitchen, states, seat))
    facts = [fact for group in groups for fact in group]
    return Table.from_rows(facts, PAPER_SKILLS, rows, [group for group in groups if len(group) > 1])


def learn_matrix(
    kitchen: Kitchen, training: Training, models: Models, progress: Callable[[int, int], None] | None = None
) -> Model:
    """`progress` hears the iterations done, and in all. The model's `settings` give the sizes used."""
    steps, iterations = PAPER_SIZE if torch.cuda.is_available() else CPU_SIZE
    source = LLM_ALONE if training.source == "llm" else training.source
    games = record_games(
        kitchen, source, models, seed=training.seed, steps=training.steps or steps, varied=False
    )
    previous = {skill: skill for skill in PAPER_SKILLS}
    table = buffer_table(kitchen, games)
    model = learn_paper(table, previous, training.iterations or iterations, training.seed, progress)
    played = sum(len(states) - 1 for states in games)
    return replace(model, settings={**model.settings, "source": training.source, "steps": played})
