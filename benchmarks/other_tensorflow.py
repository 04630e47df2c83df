"""Runs a model version folder under whichever TensorFlow is installed, as TF Serving would.

    python benchmarks/other_tensorflow.py save saved_models/fast/1 answers.json
    OTHER/bin/python benchmarks/other_tensorflow.py check saved_models/fast/1 answers.json

It needs only TensorFlow and Python 3.6, so it uses neither senti_tf nor newer syntax.
"""

import argparse
import json
import sys
from pathlib import Path

import numpy as np
import tensorflow as tf

TOLERANCE = 1e-4
TEXTS_AND_TOPICS = [
    (b"The app is great but delivery is awful", b"delivery"),
    (b"The app is great but delivery is awful", b"App"),
    (b"@Acme I can't log in &amp; nobody answers :( https://example.com/a", b"@acme"),
    ("SOOOO good \U0001f60d\U0001f44d\U0001f3fd #BestDayEver it’s here".encode(), b""),
    ("今日は Élan".encode(), "élan".encode()),
    (b"not valid \xff\xfe UTF-8", b"absent"),
    (b"", b""),
    (b"far too long and rather dull. " * 400, b"dull"),
]


def answers(folder: str) -> dict:
    """Every output of every signature, keyed "signature/output"."""
    inputs = dict(zip(("text", "topic"), zip(*TEXTS_AND_TOPICS)))  # noqa: B905
    found = {}
    with tf.compat.v1.Session(graph=tf.Graph()) as session:
        graph = tf.compat.v1.saved_model.load(session, ["serve"], folder)
        for signature, definition in graph.signature_def.items():
            if not definition.inputs:  # the table initialiser
                continue
            outputs = session.run(
                {name: tensor.name for name, tensor in definition.outputs.items()},
                {tensor.name: inputs[name] for name, tensor in definition.inputs.items()},
            )
            for name, values in outputs.items():
                readable = (
                    [v.decode() for v in values] if values.dtype == object else values.tolist()
                )
                found[f"{signature}/{name}"] = readable
    return found


def agree(expected: list, found: list) -> bool:
    if np.asarray(expected).dtype.kind != "f" or np.shape(expected) != np.shape(found):
        return expected == found
    return np.allclose(expected, found, rtol=0, atol=TOLERANCE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("action", choices=["save", "check"])
    parser.add_argument("folder")
    parser.add_argument("answers", type=Path)
    arguments = parser.parse_args()
    found = answers(arguments.folder)
    if arguments.action == "save":
        arguments.answers.write_text(json.dumps(found))
        return
    expected = json.loads(arguments.answers.read_text())
    wrong = [name for name in expected if not agree(expected[name], found.get(name, []))]
    if wrong:
        sys.exit(f"TensorFlow {tf.__version__}: these outputs differ: {', '.join(wrong)}")
    print(f"TensorFlow {tf.__version__}: all {len(expected)} outputs agree within {TOLERANCE}")


if __name__ == "__main__":
    main()
