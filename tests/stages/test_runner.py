import errno
import shutil

import pytest
import tensorflow as tf

from senti_tf.config import Config
from senti_tf.errors import UserError
from senti_tf.stages import fingerprints
from senti_tf.stages.runner import Runner, Stage, exclusive


def test_a_stage_cannot_read_a_setting_that_it_did_not_declare(tmp_path):
    with pytest.raises(AttributeError, match="epochs"):
        Runner(tmp_path, Config()).run(Stage("S", lambda job: job.config.epochs, ["seed"], {}))


def test_a_full_disk_is_reported_and_publishes_nothing(tmp_path):
    def fill(job):
        (job.output / "half").write_text("half")
        with tf.io.TFRecordWriter("/dev/full") as writer:
            writer.write(b"x" * 1_000_000)

    runner = Runner(tmp_path, Config())
    with pytest.raises(OSError, match="No space") as raised:
        runner.run(Stage("S", fill, [], {}))
    assert raised.value.errno == errno.ENOSPC
    output = runner.run(Stage("S", lambda job: (job.output / "whole").touch(), [], {}))
    assert sorted(path.name for path in output.iterdir()) == ["logs", "whole"]


def test_a_second_run_on_one_folder_is_refused(tmp_path):
    with exclusive(tmp_path), pytest.raises(UserError, match="Another run"), exclusive(tmp_path):
        pass


@pytest.mark.parametrize(
    ("edited", "stages"),
    [
        ("training/optimizers.py", {"trainer"}),
        ("training/skip_grams.py", {"bayes_trainer"}),
        ("text/emoticons.py", {"example_gen"}),
        ("layers/peephole_lstm.py", {"trainer", "exporter"}),
        ("cli/predict.py", set()),
    ],
)
def test_edited_code_changes_the_keys_of_the_stages_that_reach_it(
    tmp_path, monkeypatch, edited, stages
):
    package = tmp_path / "senti_tf"
    shutil.copytree(fingerprints._PACKAGE, package, ignore=shutil.ignore_patterns("saved_models"))
    monkeypatch.setattr(fingerprints, "_PACKAGE", package)

    def keys():
        names = ("example_gen", "transform", "trainer", "bayes_trainer", "exporter")
        return {name: fingerprints.of_code.__wrapped__(f"senti_tf.stages.{name}") for name in names}

    before = keys()
    with (package / edited).open("a") as file:
        file.write("\nEDITED = True\n")
    assert {name for name, key in keys().items() if key != before[name]} == stages
