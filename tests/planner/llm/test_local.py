import copy
from collections import Counter
from itertools import islice

import pytest
import torch
from transformers import AutoModelForCausalLM

from planner.llm import local
from planner.llm.backend import Sampling
from planner.llm.errors import ModelUnavailable
from planner.llm.local import LocalModel
from planner.llm.packing import PACKABLE, Tree
from planner.llm.prompt import CUE, PHRASES, PREFIX, situations

TEXTS = [f"{prompt} {CUE}" for prompt in islice(situations(), 0, 900, 220)]
ENDINGS = list(PHRASES.values())
MIXED = ["sliding_attention", "full_attention"]
ARCHITECTURES = [
    *((kind, {}) for kind in sorted(PACKABLE - {"qwen3_moe"})),
    ("qwen3_moe", {"num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 16}),
    ("mistral", {"sliding_window": 7}),
    ("phi3", {"sliding_window": 7}),
    ("gemma2", {"sliding_window": 7}),
    ("gemma3_text", {"sliding_window": 50, "layer_types": MIXED}),
    ("qwen2", {"sliding_window": 7, "use_sliding_window": True, "layer_types": MIXED}),
    ("bloom", {}),
    ("mamba", {}),
]


@torch.inference_mode()
def one_by_one(model, tokenizer, text, ending):
    """log P(ending | text) from one plain pass, with none of the project's code."""
    ids, start = tokenizer(text + ending).input_ids, len(tokenizer(text).input_ids)
    log_p = model(torch.tensor([ids])).logits[0, start - 1 : -1].log_softmax(-1)
    return sum(log_p[place, token].item() for place, token in enumerate(ids[start:]))


def test_packed_scores_equal_plain_ones_on_the_real_model(small, folder):
    plain = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    packed = small.log_probs(PREFIX, TEXTS, ENDINGS).cpu()
    tolerance = 1e-3 if small.device == "cpu" else 0.3  # a GPU runs in bfloat16
    for row, column in [(0, 0), (4, 6)]:
        expected = one_by_one(plain, small.tokenizer, PREFIX + TEXTS[row], ENDINGS[column])
        assert packed[row, column].item() == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize(("kind", "changes"), ARCHITECTURES)
def test_other_architectures_score_and_generate_as_they_do_plainly(tiny, monkeypatch, kind, changes):
    monkeypatch.setitem(local.PASS_TOKENS, "cpu", 60)  # several passes
    plain, tokenizer = tiny(kind, **changes)
    model, prefix = LocalModel(copy.deepcopy(plain), tokenizer), PREFIX[: PREFIX.index("\n", 150) + 1]
    packed = model.log_probs(prefix, TEXTS[:3], ENDINGS[3:7])
    expected = [one_by_one(plain, tokenizer, prefix + t, e) for t in TEXTS[:3] for e in ENDINGS[3:7]]
    assert packed.flatten().tolist() == pytest.approx(expected, abs=1e-3)
    for chat in (["Hello"], ["Hello", "onion", "soup"]):  # the second is read on from the first
        ids = torch.tensor([model.chat_tokens(chat)])
        reply = plain.generate(ids, max_new_tokens=4, do_sample=False, eos_token_id=list(model._stops))
        text = local.printable(tokenizer.decode(reply[0, ids.shape[1] :], skip_special_tokens=True))
        samples = model.generate(chat, Sampling(2, 4, temperature=0))
        assert [sample.text for sample in samples] == [text, text]
        assert len(model.generate(chat, Sampling(4, 3))) == 4


def test_shared_tokens_are_computed_once():
    tree = Tree()
    for row, context in enumerate([(1, 2, 3), (1, 2, 4)]):
        tree.add(context, [(7, 8), (7, 9), (6,)], row)
    assert tree.tokens == [1, 2, 3, 7, 4, 7]
    assert tree.ancestry()[5].tolist() == [True, True, False, False, True, True]


def test_a_score_does_not_depend_on_its_batch(small):
    prompts = list(islice(situations(), 5))
    assert small.score(prompts[3:4])[0] == pytest.approx(small.score(prompts)[3], abs=1e-4)


def test_sampled_replies_carry_their_own_probability(small):
    chat, sampling = ["Name a colour."], Sampling(count=6, tokens=3, seed=1)
    samples = small.generate(chat, sampling)
    assert len({sample.text for sample in samples}) > 1
    assert [text for text, _ in small.generate(chat, sampling)] == [text for text, _ in samples]
    opening = small.tokenizer.decode(small.chat_tokens(chat))
    whole = [sample for sample in samples if len(small.tokenizer(sample.text).input_ids) == 3]
    assert whole
    for text, log_prob in whole:
        assert log_prob == pytest.approx(one_by_one(small.model, small.tokenizer, opening, text), abs=1e-3)


def test_sampling_keeps_to_top_k_and_top_p(tiny):
    model = LocalModel(*tiny("llama"))

    def first_tokens(**settings):
        return Counter(log_prob for _, log_prob in model.generate(["Hello"], Sampling(300, 1, **settings)))

    wide = first_tokens(top_p=1.0)
    assert 10 < len(wide) <= 50
    assert sorted(first_tokens(top_k=3, top_p=1.0)) == pytest.approx(sorted(wide)[-3:], abs=1e-4)
    assert list(first_tokens(top_p=0.001)) == pytest.approx([max(wide)], abs=1e-4)


def test_a_template_without_a_system_role_is_enough(tiny):
    model, tokenizer = tiny("gemma")
    tokenizer = copy.deepcopy(tokenizer)
    tokenizer.chat_template = (
        "{% for m in messages %}{% if m.role != ['user', 'assistant'][loop.index0 % 2] %}"
        "{{ raise_exception('Roles must alternate') }}{% endif %}[{{ m.content }}]{% endfor %}"
    )
    assert tokenizer.decode(LocalModel(model, tokenizer).chat_tokens(["a", "b", "c"])) == "[a][b][c]"
    tokenizer.chat_template = None
    assert tokenizer.decode(LocalModel(model, tokenizer).chat_tokens(["a", "b", "c"])) == "a\nb\nc\n"


def test_a_prompt_that_is_too_long_is_refused(tiny):
    with pytest.raises(ModelUnavailable, match="at most 64 tokens"):
        LocalModel(*tiny("gpt2", max_position_embeddings=64)).score([next(situations())])


def test_running_out_of_memory_is_explained_and_survived(tiny):
    model = LocalModel(*tiny("llama"))

    def exhausted(*arguments):
        raise torch.OutOfMemoryError

    with model.model.register_forward_pre_hook(exhausted), pytest.raises(ModelUnavailable, match="memory"):
        model.score([next(situations())])
    assert sum(model.score([next(situations())])[0].values()) == pytest.approx(1)
