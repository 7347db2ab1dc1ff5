"""Opening an ONNX graph, as every shipped network is run."""

from collections.abc import Sequence
from pathlib import Path

import onnxruntime


def open_session(graph: Path, *, without: Sequence[str] = ()) -> onnxruntime.InferenceSession:
    """On one CPU thread, since callers bring their own, with no logging and no telemetry.

    `without` names optimisers to leave out.
    """
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    onnxruntime.disable_telemetry_events()
    return onnxruntime.InferenceSession(
        graph, options, providers=["CPUExecutionProvider"], disabled_optimizers=set(without)
    )
