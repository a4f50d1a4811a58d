"""The transformers back end: a model in this process."""

import platform
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache
from typing import Any

import torch

from planner.llm import packing
from planner.llm.errors import ModelUnavailable
from planner.llm.onednn import pack_linears
from planner.llm.packing import Layers, Tokens
from planner.llm.prompt import CALIBRATION, CUE, PHRASES, PREFIX

# Tokens in one pass. Attention within a pass grows with its square, which a CPU feels first.
PASS_TOKENS = {"cpu": 256, "cuda": 2048}


class LocalModel:
    def __init__(self, model: Any, tokenizer: Any) -> None:
        self.model, self.tokenizer = model.eval(), tokenizer
        self.device = str(model.device)
        self._packable = model.config.model_type in packing.PACKABLE
        on_x86 = self.device == "cpu" and platform.machine().lower() in ("x86_64", "amd64")
        if self._packable and on_x86 and torch.backends.mkldnn.is_available():
            pack_linears(model)
        self._prefix = lru_cache(maxsize=4)(self._read_prefix)
        self._lock = threading.RLock()

    def score(self, prompts: Sequence[str]) -> list[dict[str, float]]:
        """p_a of every skill in each situation."""
        if not prompts:
            return []
        p = self._uncalibrated(prompts) / self._bias
        return [dict(zip(PHRASES, row, strict=True)) for row in (p / p.sum(1, keepdim=True)).tolist()]

    def log_probs(self, prefix: str, texts: Sequence[str], endings: Sequence[str]) -> torch.Tensor:
        """(texts, endings): log P(ending | prefix + text). An ending starts a new word."""
        with self._working():
            contexts = [tuple(ids) for ids in self.tokenizer([prefix + text for text in texts]).input_ids]
            # Alone, an ending would be read as the start of a text, which some tokenizers spell differently.
            cue, *cued = self.tokenizer([CUE + ending for ending in ("", *endings)]).input_ids
            tails = [tuple(ids[packing.shared_length(cue, ids) :]) for ids in cued]
            if not self._packable:
                return packing.plain_log_probs(self.model, contexts, tails)
            tokens, layers = self._prefix(prefix)
            start = min(packing.shared_length(tokens, context[:-1]) for context in contexts)
            most = PASS_TOKENS[self.model.device.type]
            return packing.packed_log_probs(self.model, layers, start, contexts, tails, most)

    def _uncalibrated(self, prompts: Sequence[str]) -> torch.Tensor:
        texts = [f"{prompt} {CUE}" for prompt in prompts]
        return self.log_probs(PREFIX, texts, list(PHRASES.values())).softmax(1)

    @cached_property
    def _bias(self) -> torch.Tensor:
        return self._uncalibrated(CALIBRATION).mean(0)

    def _read_prefix(self, prefix: str) -> tuple[Tokens, Layers]:
        tokens = tuple(self.tokenizer(prefix).input_ids)
        return tokens, packing.read_prefix(self.model, tokens)

    @contextmanager
    def _working(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (torch.OutOfMemoryError, MemoryError):
                raise ModelUnavailable(
                    f"The language model ran out of memory on {self.device}. Free some, or use a smaller model."
                ) from None
