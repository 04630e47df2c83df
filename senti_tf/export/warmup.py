"""The requests that TF Serving replays before it takes traffic."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import tensorflow as tf
from tensorflow_serving.apis import prediction_log_pb2

from senti_tf.inference.manifest import EXTRAS

# Model-written. Between them they reach every branch of the tokenizer.
PROBES = {
    "text": [
        "I love the new update :) thanks @support",
        "The app is great but delivery is awful &amp; slow… #NeverAgain 😡",
        "Doors open at 7:30, tickets at https://example.com/tickets",
        "sooooo not happy, it doesn’t work #worstdayever",
        "",
        "zxqv qwzx",
        "<p>The <b>batteries</b> are 𝐠𝐫𝐞𝐚𝐭 :tada:</p>",
        "El pedido llegó tarde y nadie contesta",
        "手机的电池太差了。",
        "Die Akkulaufzeit ist fürchterlich",
        "a long and winding sentence that goes on, " * 30,
    ],
    "topic": [
        "@support",
        "delivery",
        "",
        "battery life",
        "app",
        "zxqv",
        "cell|battery",
        "pedido",
        "电池",
        "Akku",
        "sentence",
    ],
}
_LANGUAGES = ["en"] + [""] * (len(PROBES["text"]) - 1)


def write_warmup(folder: Path, inputs_by_signature: Mapping[str, Sequence[str]]) -> None:
    columns = PROBES | {"language": _LANGUAGES}
    with tf.io.TFRecordWriter(str(folder / EXTRAS / "tf_serving_warmup_requests")) as writer:
        for signature, inputs in inputs_by_signature.items():
            for rows in (slice(1), slice(None)):
                log = prediction_log_pb2.PredictionLog()
                request = log.predict_log.request
                request.model_spec.signature_name = signature
                for name in inputs:
                    request.inputs[name].CopyFrom(tf.make_tensor_proto(columns[name][rows]))
                writer.write(log.SerializeToString(deterministic=True))
