"""Loading a language model, once in a process."""

import threading
from collections import defaultdict
from collections.abc import Callable

from planner.llm.backend import LanguageModel, Sampling
from planner.llm.errors import ModelUnavailable
from planner.llm.sources import ALIAS, Source, source_of

_loaded: dict[Source, LanguageModel] = {}
_locks: defaultdict[Source, threading.Lock] = defaultdict(threading.Lock)


def load_scorer(name: str, progress: Callable[[int, int], None] | None = None) -> LanguageModel:
    """A model by its name on Hugging Face, its folder or its alias. `progress` hears a download's bytes."""
    source = source_of(name)
    with _locks[source]:
        if source not in _loaded:
            _loaded[source] = _load(source, progress)
        return _loaded[source]


def _load(source: Source, progress: Callable[[int, int], None] | None) -> LanguageModel:
    if source.model.startswith(ALIAS):
        variable = f"CAUSALPLAN_MODEL_{source.model.removeprefix(ALIAS).upper()}"
        raise ModelUnavailable(f"This worker has no such language model. Set {variable} for it too.")
    if source.url:
        from planner.llm.remote import RemoteModel

        remote = RemoteModel(source)
        remote.generate(["Hello"], Sampling(tokens=1))  # so that a dead server is never reported as ready
        return remote
    from planner.llm.pretrained import load_pretrained  # imports torch

    return load_pretrained(source.model, progress)
