"""Loads a model, and only then sets up and uses TensorFlow. Then loads another, and forks."""

import json
import multiprocessing
import os
import sys
from pathlib import Path

import psutil

models = []


def count_scored():
    return len(models[0].predict(["x"] * 9_000))  # so many that some ops share out their work


def main():
    environment = dict(os.environ)
    import senti_tf

    senti_tf.load("fast").predict(["good"] * 20)
    print("loaded", file=sys.stderr)
    unwanted = {"tensorflow", "keras", "gensim", "senti_tf.layers", "senti_tf.training"}
    found = {
        "changed": sorted(os.environ.items() ^ environment.items()),
        "imported": sorted(unwanted & set(sys.modules)),
    }

    import tensorflow as tf

    before = psutil.Process().num_threads()
    tf.config.threading.set_intra_op_parallelism_threads(40)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    tf.debugging.set_log_device_placement(True)
    tf.matmul(tf.eye(2), tf.eye(2)).numpy()
    found["got_its_threads"] = psutil.Process().num_threads() - before >= 40

    models.append(senti_tf.load("fast"))
    with multiprocessing.get_context("fork").Pool(1) as pool:
        found["in_child"] = pool.apply_async(count_scored).get(60)
    Path("found.json").write_text(json.dumps(found))


main()
