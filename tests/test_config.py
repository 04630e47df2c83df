import dataclasses
import json
from pathlib import Path

import numpy as np
import pytest

from senti_tf.config import Config
from senti_tf.errors import UserError
from senti_tf.inference.manifest import Manifest, find_model
from senti_tf.presets import PRESETS
from senti_tf.stages.request import Request, choose_config


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"epochs": 2.5}, "epochs is 2.5. Use a whole number from 1 up"),
        ({"epochs": True}, "whole number"),
        ({"epochs": "3"}, 'epochs is "3"'),
        ({"cnn_widths": (2, 3.5)}, "cnn_widths is 3.5"),
        ({"cnn_widths": (2, 2)}, "different values"),
        ({"balance": 1.5}, "Use a number from 0 to 1"),
        ({"cnn_learning_rate": float("inf")}, "is inf"),
        ({"cnn_learning_rate": float("nan")}, "is nan"),
        ({"compact": 0.5}, "True or False"),
        ({"compact": "no"}, "True or False"),
    ],
)
def test_a_value_of_the_wrong_kind_is_refused(change, message):
    with pytest.raises(UserError, match=message):
        Config(**change)


def test_values_take_their_fields_type_so_that_they_can_be_saved():
    config = Config(epochs=np.int64(3), balance=1, members="cnn", cnn_widths=np.arange(2, 4))
    saved = json.dumps(dataclasses.asdict(config))
    assert all(text in saved for text in ('"epochs": 3,', '"balance": 1.0', '["cnn"]', "[2, 3]"))


def test_the_published_preset_has_the_papers_values():
    config = PRESETS["published"]
    assert (config.epochs, config.epoch_size, config.averaged_epochs) == (100, 1_000, 1)
    assert (config.selection_metric, config.vote_objective) == ("auto", "accuracy")
    assert (config.balance, config.topic_balance, config.cnn_vector_std) == (0, 0, 0)
    assert config.topic_scale == 1


def test_a_saved_config_with_retired_settings_still_opens():
    folder = find_model(Path(__file__).parent / "export/released_formats/format_1")
    saved = json.loads((folder / "assets.extra/manifest.json").read_text())["config"]
    assert "topic_dropout" in saved
    assert choose_config(None, folder, {}).cnn_filters == saved["cnn_filters"]


@pytest.mark.parametrize(
    "change", [{"cnn_filters": 7}, {"vector_limit": 5}, {"members": ["bayes"]}, {"bayes_window": 9}]
)
def test_fine_tuning_refuses_what_the_starting_model_fixes(change):
    with pytest.raises(UserError, match=f"--{next(iter(change))} does not fit"):
        choose_config(None, find_model("fast"), change)


@pytest.mark.parametrize("form", [Path, str, lambda path: [path]])
def test_a_request_takes_a_path_or_a_name_alone_or_in_a_list(form, saved):
    path = saved("rows.csv", "")
    request = Request(Config(), form(path), distant=path)
    assert (request.train, request.val, request.distant) == ([str(path)], [], str(path))


def test_a_model_that_was_let_forget_rehearses_when_it_is_tuned_again(tmp_path):
    manifest = Manifest.load(find_model("fast"))
    (tmp_path / "assets.extra").mkdir()
    config = manifest.config | {"rehearsal": 0.0}
    dataclasses.replace(manifest, config=config, file_sizes={}).save(tmp_path)
    assert choose_config(None, tmp_path, {}).rehearsal == Config().rehearsal
