"""The transformers back end: a model in this process."""

import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache
from typing import Any

import torch

from causal.paper import ONEDNN
from planner.llm import packing
from planner.llm.backend import Chat, Sample, Sampling, messages, printable
from planner.llm.errors import ModelUnavailable
from planner.llm.onednn import pack_linears
from planner.llm.packing import Layers, Tokens
from planner.llm.prompt import CALIBRATION, CALIBRATION_POWER, CUE, PHRASES, PREFIX
from planner.llm.sampling import sample_replies

# Tokens in one pass. Attention within a pass grows with its square, which a CPU feels first.
PASS_TOKENS = {"cpu": 256, "cuda": 2048}


class LocalModel:
    def __init__(self, model: Any, tokenizer: Any) -> None:
        self.model, self.tokenizer = model.eval(), tokenizer
        self.device = str(model.device)
        self._packable = model.config.model_type in packing.PACKABLE
        if self._packable and self.device == "cpu" and ONEDNN:
            pack_linears(model)
        self._prefix = lru_cache(maxsize=4)(self._read_prefix)
        self._chats: deque[tuple[Tokens, Layers]] = deque(maxlen=3)  # the prompts read last
        self._lock = threading.RLock()

    def score(self, prompts: Sequence[str]) -> list[dict[str, float]]:
        """p_a of every skill in each situation."""
        if not prompts:
            return []
        p = self._uncalibrated(prompts) / self._bias
        if not p.isfinite().all():
            raise ModelUnavailable("The language model's scores are not numbers. Its weights may be damaged.")
        return [dict(zip(PHRASES, row, strict=True)) for row in (p / p.sum(1, keepdim=True)).tolist()]

    def log_probs(self, prefix: str, texts: Sequence[str], endings: Sequence[str]) -> torch.Tensor:
        """(texts, endings): log P(ending | prefix + text). An ending starts a new word."""
        with self._working():
            contexts = [tuple(ids) for ids in self.tokenizer([prefix + text for text in texts]).input_ids]
            # Alone, an ending would be read as the start of a text, which some tokenizers spell differently.
            cue, *cued = self.tokenizer([CUE + ending for ending in ("", *endings)]).input_ids
            tails = [tuple(ids[packing.shared_length(cue, ids) :]) for ids in cued]
            self._check_length(max(map(len, contexts)) + max(map(len, tails)))
            if not self._packable:
                return packing.plain_log_probs(self.model, contexts, tails)
            tokens, layers = self._prefix(prefix)
            start = min(packing.shared_length(tokens, context[:-1]) for context in contexts)
            most = PASS_TOKENS[self.model.device.type]
            return packing.packed_log_probs(self.model, layers, start, contexts, tails, most)

    def generate(self, chat: Chat, sampling: Sampling) -> list[Sample]:
        with self._working():
            tokens = self.chat_tokens(chat)
            self._check_length(len(tokens) + sampling.tokens)
            replies = sample_replies(self.model, *self._read_chat(tokens), sampling, self._stops)
            texts = [self.tokenizer.decode(reply, skip_special_tokens=True) for reply, _ in replies]
        return [Sample(printable(text), log_prob) for text, (_, log_prob) in zip(texts, replies, strict=True)]

    def chat_tokens(self, chat: Chat) -> Tokens:
        if not self.tokenizer.chat_template:
            return tuple(self.tokenizer("".join(f"{turn}\n" for turn in chat)).input_ids)
        text = self.tokenizer.apply_chat_template(messages(chat), add_generation_prompt=True, tokenize=False)
        return tuple(self.tokenizer(text, add_special_tokens=False).input_ids)

    @cached_property
    def _stops(self) -> set[int]:
        """The tokens that end a reply. Some models' configs omit the one that ends a turn."""
        ends = self.model.generation_config.eos_token_id
        special = {index for index, token in self.tokenizer.added_tokens_decoder.items() if token.special}
        return (special | set(ends if isinstance(ends, list) else [ends])) - {None}

    @torch.inference_mode()
    def _read_chat(self, tokens: Tokens) -> tuple[torch.Tensor, Any]:
        """The next token's logits and the cache, read on from the most alike of the last prompts."""
        if not self._packable:
            output = self.model(torch.tensor([tokens], device=self.model.device), use_cache=True)
            return output.logits[:, -1], output.cache
        known = [(packing.shared_length(seen, tokens[:-1]), layers) for seen, layers in self._chats]
        start, layers = max(known, key=lambda found: found[0], default=(0, []))
        logits, layers = packing.read(self.model, tokens, layers, start)
        self._chats.append((tokens, layers))
        return logits, packing.cache_of(layers, len(tokens))

    def _check_length(self, tokens: int) -> None:
        if tokens > (limit := getattr(self.model.config, "max_position_embeddings", None) or tokens):
            raise ModelUnavailable(
                f"The language model reads at most {limit} tokens, and this chat needs {tokens}. "
                "Lower the chef's tokens or k, or use another model."
            )

    def _uncalibrated(self, prompts: Sequence[str]) -> torch.Tensor:
        texts = [f"{prompt} {CUE}" for prompt in prompts]
        return self.log_probs(PREFIX, texts, list(PHRASES.values())).softmax(1)

    @cached_property
    def _bias(self) -> torch.Tensor:
        return self._uncalibrated(CALIBRATION).mean(0) ** CALIBRATION_POWER

    def _read_prefix(self, prefix: str) -> tuple[Tokens, Layers]:
        tokens = tuple(self.tokenizer(prefix).input_ids)
        return tokens, packing.read(self.model, tokens, [], 0)[1]

    @contextmanager
    def _working(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (torch.OutOfMemoryError, MemoryError):
                raise ModelUnavailable(
                    f"The language model ran out of memory on {self.device}. Use a smaller one."
                ) from None
