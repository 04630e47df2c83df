"""docs/keras.md, run as it is written."""

import re
from pathlib import Path

import keras
import numpy as np
import pytest
import tensorflow as tf

import senti_tf
from senti_tf.models import register_member
from tests import samples

PAGE = (Path(__file__).parents[2] / "docs" / "keras.md").read_text(encoding="utf-8")
*SHORT_EXAMPLES, MEMBER_EXAMPLE = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
TEXTS = ["the tea is superb", "my map seems broken", "that lamp was blue today"]


def test_every_file_that_it_names_exists():
    package, named = Path(senti_tf.__file__).parent, re.findall(r"`([\w/]+\.py)`", PAGE)
    assert named
    assert [name for name in named if not (package / name).is_file()] == []


@pytest.mark.parametrize("number", range(len(SHORT_EXAMPLES)))
def test_a_short_example_makes_a_model(number, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(SHORT_EXAMPLES[number], names)
    assert names["model"].trainable_weights


def test_a_member_from_outside_trains_and_predicts(tmp_path, monkeypatch, forget_members):
    monkeypatch.chdir(tmp_path)
    data = samples.write(tmp_path / "labelled.csv", samples.rows(topics=True))
    names = {"__name__": __name__}
    exec(MEMBER_EXAMPLE, names)
    folder = names["trained"].model_dir
    in_keras = senti_tf.load_keras(folder)(tf.constant(TEXTS))

    register_member("mine", lambda words: keras.layers.GlobalAveragePooling1D()(words))
    with pytest.raises(senti_tf.UserError, match="layers that it was trained with"):
        senti_tf.load_keras(folder)

    forget_members()
    model = senti_tf.load(folder)
    assert model.predict_members(TEXTS)["mine"].argmax(axis=1).tolist() == [2, 0, 1]
    np.testing.assert_allclose(model.predict(TEXTS).probabilities, in_keras, atol=1e-5)
    with pytest.raises(senti_tf.UserError, match=r'"mine".*register_member'):
        senti_tf.load_keras(folder)
    with pytest.raises(senti_tf.UserError, match=r'"mine".*register_member'):
        senti_tf.train(data, init_from=folder, run_dir=tmp_path / "tuned")
