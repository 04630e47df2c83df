"""Libraries' settings for a process that is ours: a command, a pipeline or the tests."""

import os
import sys


def configure_tensorflow() -> None:
    """Call it before TensorFlow loads. A variable that the user has set stays as it is."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    # oneDNN compiles a kernel for each shape, and packed batches rarely repeat one.
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
    # Otherwise the first session in a process fixes the threads of all later ones.
    os.environ.setdefault("TF_OVERRIDE_GLOBAL_THREADPOOL", "true")


class _NoPandas:
    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def keep_arrow_from_importing_pandas() -> None:
    """Arrow tries once, on its first array, which costs a fifth of a short command's time.

    It then takes no pandas objects and gives none, so this is not for reading users' files.
    """
    import pyarrow as pa

    sys.meta_path.insert(0, _NoPandas)
    try:
        pa.array([])
    finally:
        sys.meta_path.remove(_NoPandas)
