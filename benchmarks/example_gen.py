"""Runs ExampleGen alone, so that `scaling` can watch its process. Arguments: TRAIN VAL RUN_DIR."""

import sys
from pathlib import Path

from senti_tf.presets import PRESETS
from senti_tf.stages.request import Request
from senti_tf.stages.wiring import Pipeline

if __name__ == "__main__":
    train, val, run_dir = sys.argv[1:]
    Pipeline(Request(PRESETS["default"], (train,), (val,)), Path(run_dir)).example_gen()
