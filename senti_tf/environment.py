"""TensorFlow's settings for a process that is ours: a command, a pipeline or the tests."""

import os


def configure_tensorflow() -> None:
    """Call it before TensorFlow loads. A variable that the user has set stays as it is."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    # oneDNN compiles a kernel for each shape, and packed batches rarely repeat one.
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
    # Otherwise the first session in a process fixes the threads of all later ones.
    os.environ.setdefault("TF_OVERRIDE_GLOBAL_THREADPOOL", "true")
