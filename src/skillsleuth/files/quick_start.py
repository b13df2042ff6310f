"""Settings for a process of our own, made before it imports anything. The Python API makes none."""

import atexit
import gc
import os

from skillsleuth.files.late_methods import compile_methods_late


def start_quickly() -> None:
    # Imports and recordings make many objects and little garbage, so collecting often is a waste.
    gc.set_threshold(400_000)
    atexit.register(gc.freeze)  # and so is the last collection, which takes up to a second
    # Our matrices are small, and idle threads would spin while the skill needs the core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    compile_methods_late()
