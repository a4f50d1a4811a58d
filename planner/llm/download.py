"""Finding a model's files: in a folder, in the Hugging Face cache, or by downloading them."""

import io
import json
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub.errors import GatedRepoError, HFValidationError, RepositoryNotFoundError
from tqdm import tqdm

from planner.llm.errors import ModelUnavailable

Progress = Callable[[int, int], None]  # bytes done, and in all

CONFIG, WEIGHTS, INDEX = "config.json", "model.safetensors", "model.safetensors.index.json"
NEEDED = (
    *(CONFIG, "generation_config.json", "model*.safetensors", INDEX, "tokenizer*", "chat_template.*"),
    *("special_tokens_map.json", "added_tokens.json", "vocab.*", "merges.txt"),
)
LISTING_SECONDS = 10


def weight_files(folder: Path) -> list[Path]:
    if (folder / INDEX).is_file():
        return [
            folder / name for name in set(json.loads((folder / INDEX).read_bytes())["weight_map"].values())
        ]
    return [folder / WEIGHTS]


def fetch(name: str, check_size: Callable[[int], None], progress: Progress | None = None) -> Path:
    """The model's folder. `check_size` may refuse a count of parameters before anything is downloaded."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    try:
        config = hub.try_to_load_from_cache(name, CONFIG)
        if isinstance(config, str) and _whole(Path(config).parent):
            return Path(config).parent
        return _download(name, check_size, progress or (lambda done, total: None))
    except ModelUnavailable:
        raise
    except GatedRepoError:
        cause = "it is gated. Accept its licence on Hugging Face, and set HF_TOKEN"
    except (RepositoryNotFoundError, HFValidationError):
        cause = "there is no such folder, and no such model on Hugging Face. Check the name"
    except Exception as error:  # the hub's client passes on the errors of its HTTP library and of the disk
        cause = f"the download failed ({type(error).__name__}). Check the name, the network and the disk"
    raise ModelUnavailable(f"The language model {name!r} cannot be had: {cause}.")


def _whole(folder: Path) -> bool:
    return any(folder.glob("tokenizer*")) and all(file.is_file() for file in weight_files(folder))


def _download(name: str, check_size: Callable[[int], None], progress: Progress) -> Path:
    info = hub.model_info(name, timeout=LISTING_SECONDS)
    listed = [file.rfilename for file in info.siblings or () if "/" not in file.rfilename]
    files = [file for file in listed if any(fnmatch(file, pattern) for pattern in NEEDED)]
    if CONFIG not in files or not (WEIGHTS in files or INDEX in files):
        raise ModelUnavailable(
            f"The language model {name!r} has no safetensors weights. Choose one that has."
        )
    if info.safetensors:
        check_size(info.safetensors.total)
    # Mirrors of the hub leave the sizes out of their listings.
    sizes = {file: hub.hf_hub_download(name, file, dry_run=True).file_size or 0 for file in files}
    done, total = 0, sum(sizes.values())

    class Reporter(tqdm):  # type: ignore[type-arg]
        def __init__(self, *args: Any, **kwargs: Any) -> None:
            super().__init__(initial=kwargs.get("initial", 0), file=io.StringIO())

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(min(done + int(self.n), total), total)

    # Weights come last, so that a folder which has them is whole.
    for file in sorted(sizes, key=lambda file: file.endswith(".safetensors")):
        path = hub.hf_hub_download(name, file, tqdm_class=Reporter)
        done += sizes[file]
        progress(done, total)
    return Path(path).parent
