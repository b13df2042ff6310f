"""An ONNX model that loads in a tenth of the time, and gives the same numbers.

Loading is mostly parsing the weights and optimising the graph. So the result is kept beside the
model, with the weights in a file that is mapped into memory, and that a crawl's workers share.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from skillsleuth.files.drafts import build_folder
from skillsleuth.net.models import allowed_threads

_GRAPH, _WEIGHTS, _NOTE = "graph.onnx", "weights.bin", "note.json"
_LEVEL = onnxruntime.GraphOptimizationLevel


def open_model(file: Path, kept: Path, sample: Mapping[str, Any]) -> Any:
    """What is in the folder `kept` is used only while it answers `sample` as `file` did."""
    facts = file.stat()
    source = [onnxruntime.__version__, facts.st_size, facts.st_mtime_ns]

    def answer(session: Any) -> list[float]:
        return list(session.run(None, sample)[0].ravel()[:32].tolist())

    def from_kept() -> Any:
        with suppress(Exception):  # onnxruntime has errors of its own for a damaged file
            made_from, expected = json.loads((kept / _NOTE).read_bytes())
            if made_from == source:
                session = _session(kept / _GRAPH, _options(_LEVEL.ORT_DISABLE_ALL))
                return session if np.allclose(answer(session), expected, atol=1e-4) else None
        return None

    def build(draft: Path) -> Path:
        options = _options()
        options.optimized_model_filepath = str(draft / _GRAPH)
        key = "session.optimized_model_external_initializers_file_name"
        options.add_session_config_entry(key, _WEIGHTS)
        (draft / _NOTE).write_text(json.dumps([source, answer(_session(file, options))]))
        return draft

    if session := from_kept():
        return session
    with suppress(Exception):  # the cache may be read-only, or its disk full
        build_folder(kept, lambda: not from_kept(), build)
    return from_kept() or _session(file, _options())


def _options(level: Any = _LEVEL.ORT_ENABLE_EXTENDED) -> Any:
    """The level above this one changes only convolutions, and suits only the CPU that it ran on."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = level
    options.log_severity_level = 4  # errors are raised, and need not be printed too
    # Idle threads would spin while the skill's process needs the core.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.intra_op_num_threads = allowed_threads()
    return options


def _session(file: Path, options: Any) -> Any:
    return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
