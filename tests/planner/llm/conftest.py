import pytest

from planner.llm.download import fetch
from planner.llm.loading import load_scorer
from planner.llm.sources import BUILT_IN


@pytest.fixture(scope="session")
def folder():
    """The real 135M model's files."""
    return fetch(BUILT_IN["small"], lambda parameters: None)


@pytest.fixture(scope="session")
def small():
    return load_scorer("alias:small")


@pytest.fixture(scope="session")
def tiny(small):
    """Makes a model of some architecture with random weights, and a tokenizer of few tokens for it."""
    import torch
    from transformers import AutoConfig, AutoModelForCausalLM

    from planner.llm.prompt import PREFIX

    tokenizer = small.tokenizer.train_new_from_iterator([PREFIX], 400, show_progress=False)

    def make(kind, **changes):
        torch.manual_seed(0)
        sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 48}
        sizes |= {"num_key_value_heads": 2, "head_dim": 8, "max_position_embeddings": 2048}
        ids = {"vocab_size": len(tokenizer), "pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}
        # Weights this large make every token matter, so that a wrong mask or position shows.
        config = AutoConfig.for_model(kind, **{**sizes, **ids, "initializer_range": 0.3, **changes})
        return AutoModelForCausalLM.from_config(config).eval(), tokenizer

    return make
