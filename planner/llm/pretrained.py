"""Loading a transformers model onto the best device, if it fits there."""

import math
from functools import partial
from pathlib import Path
from typing import Any

import psutil
import torch
import transformers
from safetensors import safe_open

from planner.llm.download import Progress, fetch, weight_files
from planner.llm.errors import ModelUnavailable
from planner.llm.local import LocalModel

HEADROOM = 1.15  # for the cache and the activations
CGROUP_LIMIT = Path("/sys/fs/cgroup/memory.max")


def free_memory() -> int:
    """Bytes, on all GPUs together, or else in this machine or its container."""
    if torch.cuda.is_available():
        return sum(torch.cuda.mem_get_info(gpu)[0] for gpu in range(torch.cuda.device_count()))
    limit = CGROUP_LIMIT.read_text().strip() if CGROUP_LIMIT.exists() else "max"
    free: int = psutil.virtual_memory().available
    return free if limit == "max" else min(free, int(limit))


def check_memory(name: str, parameters: int) -> None:
    """Refuse beforehand: a process that outgrows a machine's memory is killed, not told."""
    needed, free = parameters * _placement()["dtype"].itemsize * HEADROOM, free_memory()
    if needed > free:
        raise ModelUnavailable(
            f"The language model {name!r} needs about {needed / 1e9:.1f} GB of memory, and "
            f"{free / 1e9:.1f} GB is free. Free some, or use a smaller model."
        )


def _placement() -> dict[str, Any]:
    if torch.cuda.is_available():
        dtype = torch.bfloat16 if torch.cuda.is_bf16_supported() else torch.float16
        return {"dtype": dtype, "device_map": "auto"}
    return {"dtype": torch.float32}


def _parameters(file: Path) -> int:
    with safe_open(file, "np") as tensors:
        return sum(math.prod(tensors.get_slice(key).get_shape()) for key in tensors.keys())  # noqa: SIM118


def load_pretrained(name: str, progress: Progress | None = None) -> LocalModel:
    folder = fetch(name, partial(check_memory, name), progress)
    transformers.logging.disable_progress_bar()
    files: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
    try:
        check_memory(name, sum(map(_parameters, weight_files(folder))))
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **files)
        loaded: Any = transformers.AutoModelForCausalLM.from_pretrained(
            folder, use_safetensors=True, output_loading_info=True, **files, **_placement()
        )
    except ModelUnavailable:
        raise
    except Exception as error:  # each architecture, tokenizer and device fails in its own way
        cause = f"{type(error).__name__}: {str(error).partition(chr(10))[0][:200]}"
        raise ModelUnavailable(
            f"The language model {name!r} cannot be loaded ({cause}). It must be a causal language model "
            "with safetensors weights and a tokenizer, which needs no code of its own."
        ) from None
    model, report = loaded
    # transformers fills in what is missing with random weights or an empty vocabulary.
    if report["missing_keys"] or not tokenizer("onion", add_special_tokens=False).input_ids:
        raise ModelUnavailable(
            f"The files of {name!r} are not a whole causal language model with its tokenizer."
        )
    return LocalModel(model, tokenizer)
