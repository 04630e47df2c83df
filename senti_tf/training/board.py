"""What a stage shows in TensorBoard."""

from __future__ import annotations

import contextlib
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from matplotlib.figure import Figure
from numpy.typing import NDArray
from tensorboard.plugins import projector
from tensorboard.plugins.hparams import api as hparams

from senti_tf.models import weights

_HISTOGRAM_ROWS = 2_000
_PROJECTED_WORDS = 3_000


def _as_text(value: object) -> str:
    """TensorBoard renders Markdown, so every sign in a user's text becomes an entity."""
    return re.sub(r"[^\w ]|_", lambda sign: f"&#{ord(sign[0])};", " ".join(str(value).split()))


@contextlib.contextmanager
def open_board(folder: Path) -> Iterator[Board]:
    writer = tf.summary.create_file_writer(str(folder), flush_millis=5_000)
    with contextlib.closing(writer), writer.as_default(step=0):
        yield Board(folder)


class Board:
    """Writes to the summary writer that `open_board` has made the default."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def scalars(self, group: str, values: Mapping[str, float], step: int = 0) -> None:
        for name, value in values.items():
            tf.summary.scalar(f"{group}/{name}", value, step)

    def histograms(self, model: keras.Model, step: int) -> None:
        for name, variable in weights.variables(model).items():
            if variable.trainable and variable.ndim:
                rows = tf.range(min(variable.shape[0], _HISTOGRAM_ROWS))
                tf.summary.histogram(name.replace("__", "/"), tf.gather(variable.value, rows), step)

    def graph(self, function: Any) -> None:
        tf.summary.graph(function.get_concrete_function().graph)

    def hparams(self, settings: Mapping[str, Any]) -> None:
        hparams.hparams(
            {
                name: ",".join(map(str, value)) if isinstance(value, tuple) else value
                for name, value in settings.items()
            }
        )

    def table(self, tag: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        head, *body = (" | ".join(map(_as_text, row)) for row in [header, *rows])
        rule = " | ".join("---" for _ in header)
        tf.summary.text(tag, "\n".join(f"| {line} |" for line in [head, rule, *body]))

    def confusion(self, tag: str, counts: NDArray[Any], classes: Sequence[str]) -> None:
        figure = Figure(figsize=(4.5, 4), layout="constrained")
        axes = figure.subplots()
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        for axis, title in ((axes.xaxis, "predicted"), (axes.yaxis, "gold")):
            axis.set_ticks(range(len(classes)), classes, parse_math=False)
            axis.set_label_text(title)
        for (row, column), count in np.ndenumerate(counts):
            colour = "white" if shares[row, column] > 0.5 else "black"
            axes.text(column, row, str(count), ha="center", va="center", color=colour)
        image = io.BytesIO()
        figure.savefig(image, format="png")
        tf.summary.image(tag, tf.io.decode_png(image.getvalue())[None])

    def embedding(self, words: Sequence[str], table: NDArray[Any]) -> None:
        """Shows the most frequent words in the projector."""
        np.savetxt(self._folder / "vectors.tsv", table[:_PROJECTED_WORDS], "%.4f", "\t")
        names = "".join(f"{word}\n" for word in words[:_PROJECTED_WORDS])
        (self._folder / "words.tsv").write_text(names, encoding="utf-8")
        config = projector.ProjectorConfig()
        config.embeddings.add(
            tensor_name="words", tensor_path="vectors.tsv", metadata_path="words.tsv"
        )
        projector.visualize_embeddings(str(self._folder), config)
