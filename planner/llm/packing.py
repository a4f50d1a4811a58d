"""Exact log-probabilities of many continuations, with every shared token computed once.

The sequences of a batch form a tree of tokens. Its nodes go through the model as one row, after the
cached prefix, and the attention mask lets each node see its ancestors only.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from transformers import DynamicCache

Tokens = tuple[int, ...]
Layers = list[tuple[torch.Tensor, torch.Tensor]]  # each layer's keys and values: (1, heads, tokens, width)

# Architectures that take a token's place from `position_ids` and its past from the mask alone. Each is
# tested. Others (recurrent layers, ALiBi) would be wrong when packed, and are scored one by one.
PACKABLE = frozenset(
    {
        *("gemma", "gemma2", "gemma3_text", "gpt2", "gpt_neox", "granite", "llama", "mistral"),
        *("mixtral", "olmo2", "phi", "phi3", "qwen2", "qwen3", "qwen3_moe", "smollm3"),
    }
)


@dataclass
class Tree:
    tokens: list[int] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)  # -1 for a child of the prefix
    nodes: dict[tuple[int, int], int] = field(default_factory=dict)  # by parent and token
    reads: list[tuple[int, int, int]] = field(default_factory=list)  # a node, its next token, and whose it is

    def grow(self, node: int, token: int) -> int:
        if (node, token) not in self.nodes:
            self.nodes[node, token] = len(self.tokens)
            self.tokens.append(token)
            self.parents.append(node)
        return self.nodes[node, token]

    def add(self, context: Tokens, endings: Sequence[Tokens], row: int) -> None:
        stem = -1
        for token in context:
            stem = self.grow(stem, token)
        for column, ending in enumerate(endings):
            node = stem
            for place, token in enumerate(ending):
                self.reads.append((node, token, row * len(endings) + column))
                if place < len(ending) - 1:  # nothing is read after an ending's last token
                    node = self.grow(node, token)

    def ancestry(self) -> torch.Tensor:
        """(nodes, nodes): whether the column is the row or one of its ancestors."""
        seen = torch.eye(len(self.tokens), dtype=torch.bool).numpy()
        for node, parent in enumerate(self.parents):
            if parent >= 0:
                seen[node] |= seen[parent]
        return torch.from_numpy(seen)


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    differing = (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))


def cache_of(layers: Layers, start: int) -> Any:
    """A cache of the first tokens. A forward pass adds to it and leaves `layers` as they are."""
    if not start:
        return DynamicCache()  # without a config, sliding layers too keep every token
    return DynamicCache([(keys[:, :, :start], values[:, :, :start]) for keys, values in layers])


@torch.inference_mode()
def read(model: Any, tokens: Tokens, layers: Layers, start: int) -> tuple[torch.Tensor, Layers]:
    """The next token's logits, and the layers of all `tokens`. `layers` hold the first `start` already."""
    cache, rest = cache_of(layers, start), torch.tensor([tokens[start:]], device=model.device)
    logits = model(rest, cache=cache, use_cache=True, logits_to_keep=1).logits[:, -1]
    return logits, [(keys, values) for keys, values, *_ in cache]


@torch.inference_mode()
def packed_log_probs(
    model: Any, layers: Layers, start: int, contexts: Sequence[Tokens], endings: Sequence[Tokens], most: int
) -> torch.Tensor:
    """(contexts, endings): log P(ending | context). `layers` hold the contexts' first `start` tokens."""
    totals = torch.zeros(len(contexts) * len(endings), dtype=torch.float64)
    for tree in _trees([context[start:] for context in contexts], endings, most):
        ancestry = tree.ancestry().to(model.device)
        positions = start + ancestry.sum(1) - 1
        nodes, tokens, owners = torch.tensor(tree.reads).T
        wanted, rows = nodes.unique(return_inverse=True)
        logits = model(
            torch.tensor([tree.tokens], device=model.device),
            attention_mask=_mask(model, ancestry, positions, start),
            position_ids=positions[None],
            cache=cache_of(layers, start),
            use_cache=True,
            logits_to_keep=wanted,
        ).logits[0]
        totals.index_add_(0, owners, logits.float().log_softmax(-1)[rows, tokens].cpu().double())
    return totals.view(len(contexts), len(endings))


def _trees(contexts: Sequence[Tokens], endings: Sequence[Tokens], most: int) -> Iterator[Tree]:
    """Trees of about `most` nodes. Sorting puts the contexts that share most in the same one."""
    tree = Tree()
    for row in sorted(range(len(contexts)), key=contexts.__getitem__):
        if len(tree.tokens) >= most:
            yield tree
            tree = Tree()
        tree.add(contexts[row], endings, row)
    yield tree


def _mask(model: Any, ancestry: torch.Tensor, positions: torch.Tensor, start: int) -> Any:
    def additive(seen: torch.Tensor) -> torch.Tensor:
        return torch.where(seen, 0.0, torch.finfo(model.dtype).min).to(model.dtype)[None, None]

    seen = torch.cat([ancestry.new_ones(len(ancestry), start), ancestry], dim=1)
    window = getattr(model.config, "sliding_window", None)
    if not window:
        return additive(seen)
    places = torch.cat([torch.arange(start, device=positions.device), positions])
    near = additive(seen & (positions[:, None] - places < window))
    if getattr(model.config, "layer_types", None):
        return {"full_attention": additive(seen), "sliding_attention": near}
    return near


@torch.inference_mode()
def plain_log_probs(model: Any, contexts: Sequence[Tokens], endings: Sequence[Tokens]) -> torch.Tensor:
    """The same as `packed_log_probs`, with a whole pass for each sequence and no cache."""
    totals = torch.zeros(len(contexts), len(endings), dtype=torch.float64)
    for row, context in enumerate(contexts):
        after: dict[Tokens, torch.Tensor] = {}
        for column, ending in enumerate(endings):
            if (stem := ending[:-1]) not in after:
                logits = model(torch.tensor([context + stem], device=model.device), use_cache=False).logits
                after[stem] = logits[0, -len(ending) :].float().log_softmax(-1).cpu()
            totals[row, column] = after[stem][range(len(ending)), ending].sum()
    return totals
