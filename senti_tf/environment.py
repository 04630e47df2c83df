"""Libraries' settings for a process that is ours: a command, a pipeline or the tests."""

import gc
import os
import sys

_TEXT_FORMATS = (".csv", ".tsv", ".txt", ".json", ".jsonl")


def configure_tensorflow() -> None:
    """Call it before TensorFlow loads. A variable that the user has set stays as it is."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    # oneDNN compiles a kernel for each shape, and packed batches rarely repeat one.
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
    # Otherwise the first session in a process fixes the threads of all later ones.
    os.environ.setdefault("TF_OVERRIDE_GLOBAL_THREADPOOL", "true")


def collect_garbage_seldom() -> None:
    """A block of rows is thousands of objects, which Python would keep searching for cycles."""
    gc.set_threshold(100_000)


class _NoPandas:
    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def keep_arrow_from_importing_pandas(source: str | None) -> None:
    """Arrow tries once, on its first array, which costs a fifth of a short command's time.

    It needs pandas for Parquet's nanoseconds, so a `source` that may be Parquet is left alone.
    """
    if source is not None and not source.endswith(_TEXT_FORMATS):
        return
    import pyarrow as pa

    sys.meta_path.insert(0, _NoPandas)
    try:
        pa.array([])
    finally:
        sys.meta_path.remove(_NoPandas)
