"""Sampling many replies to one prompt. The prompt is read once, and replies that agree so far share a row."""

from typing import Any

import torch
from transformers import TopKLogitsWarper, TopPLogitsWarper

from planner.llm.backend import Sampling
from planner.llm.packing import Tokens


@torch.inference_mode()
def sample_replies(
    model: Any, logits: torch.Tensor, cache: Any, sampling: Sampling, stops: set[int]
) -> list[tuple[Tokens, float]]:
    """Each reply's tokens and log-probability. `logits` (1, vocabulary) and `cache` are the prompt's."""
    generator = torch.Generator(logits.device).manual_seed(sampling.seed)
    replies: list[Tokens] = [()] * sampling.count
    log_probs = [0.0] * sampling.count
    rows = dict.fromkeys(range(sampling.count), 0)  # each unfinished reply's row of the batch
    for length in range(1, sampling.tokens + 1):
        log_p = logits.float().log_softmax(-1)
        drawn = _draw(log_p, list(rows.values()), sampling, generator)
        branches: dict[tuple[int, int], int] = {}  # the next pass's rows, by row now and token
        gains = log_p[list(rows.values()), drawn].tolist()
        for (reply, row), token, gain in zip(list(rows.items()), drawn, gains, strict=True):
            log_probs[reply] += gain
            if token in stops:
                del rows[reply]
            else:
                replies[reply] += (token,)
                rows[reply] = branches.setdefault((row, token), len(branches))
        if not rows or length == sampling.tokens:
            break
        parents, tokens = torch.tensor(list(branches), device=model.device).T
        if parents.tolist() != list(range(len(log_p))):
            cache.reorder_cache(parents)
        logits = model(tokens[:, None], cache=cache, use_cache=True).logits[:, -1]
    return list(zip(replies, log_probs, strict=True))


def _draw(log_p: torch.Tensor, rows: list[int], sampling: Sampling, generator: torch.Generator) -> list[int]:
    if not sampling.temperature:
        return log_p.argmax(-1)[rows].tolist()
    scores: Any = log_p / sampling.temperature
    unused: Any = None  # the warpers take the tokens so far, and do not read them
    scores = TopPLogitsWarper(sampling.top_p)(unused, TopKLogitsWarper(sampling.top_k)(unused, scores))
    return torch.multinomial(scores.softmax(-1)[rows], 1, generator=generator)[:, 0].tolist()
