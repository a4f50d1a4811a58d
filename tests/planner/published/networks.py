"""Untrained networks in the published formats."""

import io
import json
import zipfile

import numpy as np

from planner.published.network import tensor_shapes


def random_tensors(kitchen):
    chance = np.random.default_rng(0)
    shapes = tensor_shapes(kitchen)
    return {name: chance.normal(0, 0.12, shape).astype(np.float32) for name, shape in shapes.items()}


def tfjs_files(folder, tensors):
    """As the converter writes them: scoped names, an int32 constant, and shards cut in mid-tensor."""
    tensors = {"flatten/Reshape/shape": np.array([30, -1], np.int32), **tensors}
    weights = [
        {"name": f"agent0/ppo2_model/pi/{name}", "shape": tensor.shape, "dtype": str(tensor.dtype)}
        for name, tensor in tensors.items()
    ]
    data = b"".join(tensor.tobytes() for tensor in tensors.values())
    model = {"weightsManifest": [{"paths": ["shard1", "shard2"], "weights": weights}]}
    files = {"model.json": json.dumps(model).encode(), "shard1": data[:1001], "shard2": data[1001:]}
    return {f"{folder}/{name}": content for name, content in files.items()}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
