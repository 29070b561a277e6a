"""Running networks in ONNX Runtime, which starts sooner than torch and does int8 arithmetic.

The graphs in resources/graphs hold no weights, so that one set serves every persona.
"""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from desktop_chat.core import paths

# ONNX Runtime reports to its maker unless this is set before it is first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

Arrays = Sequence[np.ndarray]

MOST_ROWS = 10_240
GROWING = ("embeddings", "word_bias", "voices")
"""Fine-tuning adds rows to these, so a graph has room for MOST_ROWS and is told how many count."""
ROWS = ":rows"


def open_session(
    model: Path, weights: Mapping[str, np.ndarray], *, threads: int = 0
) -> onnxruntime.InferenceSession:
    """By default it uses every core, or as many as OMP_NUM_THREADS allows."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or int(os.environ.get("OMP_NUM_THREADS") or 0)
    # Spinning threads would hold on to the cores between calls.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    if weights:
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(each) for each in weights.values()]
        options.add_external_initializers(list(weights), values)
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class Graph:
    def __init__(self, name: str, weights: Mapping[str, np.ndarray]) -> None:
        """Raises ValueError if a weight is missing or has the wrong shape."""
        shapes = json.loads(paths.resource("graphs", "weights.json").read_bytes())[name]
        filled = {}
        for key, shape in shapes.items():
            if key not in weights:
                raise ValueError(f"the weight {key} is missing")
            weight = weights[key]
            if key in GROWING:
                filled[key + ROWS] = np.array([len(weight)], np.float32)
            elif list(weight.shape) != shape:
                raise ValueError(f"the weight {key} has the wrong shape")
            filled[key] = np.zeros(shape, np.float32)
            filled[key][: len(weight)] = weight
        # These graphs do so little in a call that waking a second thread costs what it saves.
        self._session = open_session(paths.resource("graphs", f"{name}.onnx"), filled, threads=1)
        self._names = [each.name for each in self._session.get_inputs()]

    def run(self, inputs: Arrays) -> Arrays:
        outputs: Arrays = self._session.run(None, dict(zip(self._names, inputs, strict=True)))
        return outputs
