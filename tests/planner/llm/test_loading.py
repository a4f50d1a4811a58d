import json
from types import SimpleNamespace

import huggingface_hub as hub
import pytest
import torch

from planner.llm import download, pretrained
from planner.llm.errors import ModelUnavailable
from planner.llm.loading import load_scorer
from planner.llm.prompt import situations
from planner.llm.sources import BUILT_IN


@pytest.fixture
def saved(tiny, tmp_path):
    model, tokenizer = tiny("llama")
    model.save_pretrained(tmp_path, max_shard_size="50KB")
    tokenizer.save_pretrained(tmp_path)
    return tmp_path


def test_a_folder_is_loaded_once(saved):
    model = load_scorer(str(saved))
    assert load_scorer(str(saved)) is model
    assert len(model.score([next(situations())])) == 1


def test_a_downloaded_model_needs_no_network(folder, monkeypatch):
    monkeypatch.delattr(download, "_download")
    assert download.fetch(BUILT_IN["small"], print) == folder


def test_a_download_takes_only_the_files_needed_and_reports_its_bytes(monkeypatch, tmp_path):
    sizes = {
        "model.safetensors": 90,
        "config.json": 10,
        "onnx/model.onnx": 7,
        "pytorch_model.bin": 7,
        "x.py": 7,
    }
    siblings = [SimpleNamespace(rfilename=name) for name in sizes]
    fetched, heard, checked = [], [], []

    def fetch_file(name, file, tqdm_class=None, dry_run=False):
        if dry_run:
            return SimpleNamespace(file_size=sizes[file])
        with tqdm_class(total=sizes[file], initial=0, name=file) as bar:
            bar.update(sizes[file] // 2)
        fetched.append(file)
        return str(tmp_path / file)

    info = SimpleNamespace(siblings=siblings, safetensors=SimpleNamespace(total=45))
    monkeypatch.setattr(hub, "model_info", lambda *args, **kwargs: info)
    monkeypatch.setattr(hub, "hf_hub_download", fetch_file)
    assert download.fetch("some/model", checked.append, lambda *bytes: heard.append(bytes)) == tmp_path
    assert (fetched, checked) == (["config.json", "model.safetensors"], [45])
    assert heard == [(5, 100), (10, 100), (55, 100), (100, 100)]


def test_a_model_that_cannot_be_had_is_explained(monkeypatch, tmp_path):
    monkeypatch.setattr(hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(ModelUnavailable, match="download failed"):
        load_scorer("some/model")
    with pytest.raises(ModelUnavailable, match="no such folder"):
        load_scorer(str(tmp_path / "absent"))
    with pytest.raises(ModelUnavailable, match="CAUSALPLAN_MODEL_ABSENT"):
        load_scorer("alias:absent")


def test_a_model_too_large_for_memory_is_refused_before_loading(saved, monkeypatch):
    monkeypatch.setattr(pretrained, "free_memory", lambda: 1000)
    with pytest.raises(ModelUnavailable, match="GB of memory"):
        load_scorer(str(saved))


def test_pickled_weights_are_never_read(tiny, tmp_path):
    model, tokenizer = tiny("llama")
    model.config.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    torch.save(model.state_dict(), tmp_path / "pytorch_model.bin")
    with pytest.raises(ModelUnavailable, match="safetensors"):
        load_scorer(str(tmp_path))


def edit_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_models_own_code_is_never_run(saved):
    (saved / "own.py").write_text(f"open({str(saved / 'ran')!r}, 'w')")
    edit_config(
        saved, model_type="own", auto_map={"AutoConfig": "own.Own", "AutoModelForCausalLM": "own.Own"}
    )
    with pytest.raises(ModelUnavailable, match="no code of its own"):
        load_scorer(str(saved))
    assert not (saved / "ran").exists()


def test_missing_weights_are_not_made_up(saved):
    edit_config(saved, num_hidden_layers=3)
    with pytest.raises(ModelUnavailable, match="not a whole"):
        load_scorer(str(saved))


def test_a_missing_tokenizer_is_not_made_up(saved):
    for file in saved.glob("tokenizer*"):
        file.unlink()
    with pytest.raises(ModelUnavailable, match="tokenizer"):
        load_scorer(str(saved))
