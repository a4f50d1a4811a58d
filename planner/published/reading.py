"""From a folder or an upload of published agents to stored weights, one file a kitchen."""

import io
import random
import re
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path, PurePosixPath

import numpy as np

from causal.errors import InputError
from planner.kitchen.engine import Game
from planner.kitchen.layout import KITCHENS, Kitchen
from planner.kitchen.reading import read_kitchen
from planner.kitchen.state import ACTIONS
from planner.published.formats import Tensors, read_safetensors, read_tfjs
from planner.published.network import Network, tensor_shapes
from planner.weights import Floats, Weights

MAX_BYTES = 50_000_000  # the five kitchens' networks together take 1.1 MB
MAX_FILES = 2000
EXPECTED = "<kitchen>/model.json with its shards, or <kitchen>.safetensors"
# Checkpoints often carry the kitchens' 2019 names.
NAMES = KITCHENS | {
    "simple": KITCHENS["cramped_room"],
    "unident_s": KITCHENS["asymmetric_advantages"],
    "random1": KITCHENS["coordination_ring"],
    "random0": KITCHENS["forced_coordination"],
    "random3": KITCHENS["counter_circuit"],
}


def read_folder(path: str | Path) -> dict[Kitchen, bytes]:
    """The networks in a folder. A zip of one, or a single safetensors file, is read too."""
    path = Path(path).expanduser()
    try:
        if path.is_file():
            _check_size([path.stat().st_size])
            return read_upload(path.name, path.read_bytes())
        if not path.is_dir():
            raise InputError(f"There is no folder {str(path)!r}. Name one that holds {EXPECTED}.")
        path = path.resolve()
        found = {
            file.relative_to(path.parent).as_posix(): file
            for pattern in ("*", "*/*", "*/*/*")
            for file in islice(filter(Path.is_file, path.glob(pattern)), MAX_FILES + 1)
        }
        _check_size([file.stat().st_size for file in found.values()])
        return read_partner({name: file.read_bytes() for name, file in found.items()})
    except OSError as error:
        raise InputError(f"{error.filename} cannot be read: {error.strerror}.") from None


def read_upload(filename: str, data: bytes) -> dict[Kitchen, bytes]:
    """The networks in a zip of a folder, or the one in a `<kitchen>.safetensors`."""
    _check_size([len(data)])
    if filename.lower().endswith(".safetensors"):
        return read_partner({filename: data})
    files = {}
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            _check_size([member.file_size for member in members])
            for member in members:
                # Python bounds what it inflates by the size asked for, with these two methods only.
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise InputError(f"{filename} uses an unusual compression. Zip it with the default one.")
                # Under the zip's own name, which may be the kitchen's. Windows writes backslashes.
                name = PurePosixPath(filename).stem + "/" + member.filename.replace("\\", "/")
                with archive.open(member) as file:
                    files[name] = file.read(member.file_size)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError) as error:
        raise InputError(
            f"{filename} is truncated, or is neither a zip nor a .safetensors file ({error}). "
            f"Give a zip that holds {EXPECTED}."
        ) from None
    return read_partner(files)


def read_partner(files: Mapping[str, bytes]) -> dict[Kitchen, bytes]:
    """Each kitchen's weights, from files by their relative paths. One bad network refuses them all."""
    files = {str(PurePosixPath(name)): data for name, data in files.items()}
    sources: dict[Kitchen, str] = {}
    weights = {}
    for name in sorted(files):
        path = PurePosixPath(name)
        if path.name.startswith("."):  # macOS keeps a "._" twin of each file that it zips
            continue
        if path.name.lower() == "model.json":
            kitchen, tensors = _kitchen_of(name, path.parent, files), read_tfjs(name, files)
        elif path.suffix.lower() == ".safetensors":
            kitchen = _kitchen_of(name, path.with_suffix(""), files)
            tensors = read_safetensors(name, files[name])
        else:
            continue
        if sources.setdefault(kitchen, name) != name:
            raise InputError(
                f"{sources[kitchen]} and {name} are both for {kitchen.name}. A partner has one network "
                "a kitchen: import each agent under its own name."
            )
        policy = _policy(name, tensors, kitchen)
        _check_habits(name, policy, kitchen)
        weights[kitchen] = Weights("published", kitchen.key, policy).to_bytes()
    if not weights:
        raise InputError(f"No network was found. Expected {EXPECTED}.")
    return weights


def _check_size(sizes: Sequence[int]) -> None:
    if len(sizes) > MAX_FILES or sum(sizes) > MAX_BYTES:
        raise InputError(
            f"A partner may have at most {MAX_FILES:,} files and {MAX_BYTES // 10**6} MB, unpacked. "
            f"Keep only {EXPECTED}."
        )


def _kitchen_of(name: str, stem: PurePosixPath, files: Mapping[str, bytes]) -> Kitchen:
    if (layout := files.get(f"{stem}.layout")) is not None:
        try:
            return read_kitchen(layout, stem.name)
        except InputError as error:
            raise InputError(f"{stem}.layout: {error}") from None
    for part in reversed(stem.parts):
        words = re.sub(r"[\W_]+", "_", f" {part.lower()} ")
        named = {kitchen for known, kitchen in NAMES.items() if f"_{known}_" in words}
        if len(named) == 1:
            return named.pop()
    raise InputError(
        f"{name} does not say which kitchen it is for. Name it or its folder after one of "
        f"{', '.join(KITCHENS)}, or put your own kitchen beside it as {stem.name or 'NAME'}.layout."
    )


def _policy(name: str, tensors: Tensors, kitchen: Kitchen) -> dict[str, Floats]:
    """The policy's tensors under their short names, whichever scope they were saved in."""
    tensors = {key.removesuffix(":0"): tensor for key, tensor in tensors.items()}
    first = "conv_initial/kernel"
    scopes = sorted(key.removesuffix(first) for key in tensors if key.endswith(first))
    if len(scopes) > 1:
        raise InputError(f"{name} holds several networks ({scopes[0]}, {scopes[1]}). Save only one policy.")
    policy = {}
    for key, shape in tensor_shapes(kitchen).items():
        if (tensor := tensors.get("".join(scopes) + key)) is None:
            raise InputError(
                f"{name} has no tensor {key!r}, so it is not the network of Carroll et al. (2019)."
            )
        if tensor.shape != shape:
            fits = [other.name for other in KITCHENS.values() if tensor_shapes(other)[key] == tensor.shape]
            if key == "dense/kernel":
                raise InputError(
                    f"{name} is for another kitchen than {kitchen.name}: {key} has the shape {tensor.shape}, "
                    f"not {shape}." + (f" It would fit {' or '.join(fits)}." if fits else "")
                )
            raise InputError(f"In {name}, {key} has the shape {tensor.shape}; the network needs {shape}.")
        # The bound keeps seven layers of sums within float32; trained weights are below 10.
        if tensor.dtype.kind != "f" or not (np.abs(tensor) < 1e3).all():
            raise InputError(
                f"In {name}, {key} is damaged: its values must be finite floats (no NaN or infinity) "
                "under 1000. Export it again."
            )
        policy[key] = tensor.astype(np.float32)
    return policy


def _check_habits(name: str, policy: Mapping[str, Floats], kitchen: Kitchen) -> None:
    """Shapes cannot tell apart two kitchens of one size, but a network cooks only in its own."""
    for other in KITCHENS.values():
        twin = other != kitchen and (other.width, other.height) == (kitchen.width, kitchen.height)
        if twin and kitchen in KITCHENS.values() and _cooks(policy, other) and not _cooks(policy, kitchen):
            raise InputError(
                f"{name} is for another kitchen than {kitchen.name}: with itself it serves no soup there, "
                f"and does in {other.name}. Name it after that kitchen."
            )


def _cooks(policy: Mapping[str, Floats], kitchen: Kitchen) -> bool:
    network, game, chance = Network(kitchen, policy), Game(kitchen), random.Random(0)
    while game.state.step < 400 and not game.score:
        first, second = (
            chance.choices(ACTIONS, network.probabilities(game.state, seat).tolist())[0] for seat in (0, 1)
        )
        game.step((first, second))
    return game.score > 0
