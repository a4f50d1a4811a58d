"""Seconds for one uncached decision: the default profile's, and the paper's procedure at Table A5's sizes.

OMP_NUM_THREADS=1 python -m benchmarks.llm_decision [MODEL]
"""

import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice
from statistics import fmean

import torch

from benchmarks.llm_play import decision_points
from planner.decision import Question
from planner.kitchen.layout import KITCHENS
from planner.llm.backend import Chat, Sample, Sampling
from planner.llm.local import LocalModel
from planner.llm.pretrained import load_pretrained
from planner.llm.prompt import DEFAULT_MODEL, describe, situations
from planner.paper.grounding import ground
from planner.paper.method import PAPER_SAMPLES, PAPER_TOKENS, Method
from planner.paper.planning import plan_from_text


class Stock:
    """The same loaded model through transformers' `generate`, with each prompt read once."""

    def __init__(self, local: LocalModel) -> None:
        self._local, self.device = local, local.device

    @torch.inference_mode()
    def generate(self, chat: Chat, sampling: Sampling) -> list[Sample]:
        model = self._local.model
        ids = torch.tensor([self._local.chat_tokens(chat)], device=model.device)
        cache = model(ids[:, :-1], use_cache=True, logits_to_keep=1).cache
        cache.batch_repeat_interleave(sampling.count)
        drawn = (
            {"do_sample": True, "top_k": sampling.top_k, "top_p": sampling.top_p}
            if sampling.temperature
            else {}
        )
        drawn["attention_mask"] = torch.ones_like(ids).repeat(sampling.count, 1)
        rows = model.generate(
            ids.repeat(sampling.count, 1), cache=cache, max_new_tokens=sampling.tokens, **drawn
        )
        texts = self._local.tokenizer.batch_decode(rows[:, ids.shape[1] :], skip_special_tokens=True)
        return [Sample(text, None) for text in texts]


def main(name: str = DEFAULT_MODEL) -> None:
    model, kitchen = load_pretrained(name), KITCHENS["cramped_room"]
    clock = time.process_time if model.device == "cpu" else time.perf_counter

    def seconds(work: Callable[[], object]) -> float:
        start = clock()
        work()
        return clock() - start

    views = [point.moment.view for point in decision_points(kitchen, "bc", 1, seed=0)[::10]][:20]
    prompts = [describe(kitchen, view.state, view.seat) for view in views]
    model.score(prompts[:1])  # reads the prefix
    default = fmean(seconds(partial(model.score, [prompt])) for prompt in prompts)
    batched = seconds(partial(model.score, list(islice(situations(), 64)))) / 64
    print(f"Default profile on {model.device}: {default:.3f} s alone, {batched:.3f} s in a batch of 64")
    method = Method("paper", samples=PAPER_SAMPLES, tokens=PAPER_TOKENS)
    blank = Question(0, 0, (), {}, "", 0.5, "none", name)
    first, *questions = [replace(blank, prompt=ground(kitchen, view.state, view.seat)) for view in views[:4]]
    plan_from_text(first, method, None, model, model)  # reads the knowledge library
    for title, llm in (("our sampler", model), ("transformers' generate", Stock(model))):
        torch.manual_seed(0)
        took = fmean(seconds(partial(plan_from_text, asked, method, None, llm, llm)) for asked in questions)
        print(f"The paper's procedure through {title}: {took:.1f} s, {took / default:.0f} times as long")


if __name__ == "__main__":
    main(*sys.argv[1:])
