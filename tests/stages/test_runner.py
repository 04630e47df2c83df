import errno
import logging
import os
import re
import shutil
from pathlib import Path

import pytest
import tensorflow as tf

from senti_tf.config import Config
from senti_tf.errors import UserError
from senti_tf.stages.runner import Runner, Stage, exclusive
from tests import samples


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


def test_one_runner_notices_that_an_input_was_written_again(tmp_path):
    def copy(job):
        shutil.copytree(job.inputs["folder"], job.output / "copy")

    runner, folder = Runner(tmp_path, Config()), tmp_path / "folder"
    folder.mkdir()
    for text in ("old", "newer"):
        (folder / "rows").write_text(text)
        output = runner.run(Stage("S", copy, [], {"folder": folder}))
        assert (output / "copy/rows").read_text() == text


def test_an_option_does_not_hide_a_setting_of_its_name(tmp_path):
    stage = Stage("S", lambda job: None, ["seed"], {}, {"seed": 7})
    assert len({Runner(tmp_path, Config(seed=seed)).run(stage) for seed in (1, 2, 1)}) == 2


def test_saving_a_model_leaves_logging_for_the_caller_to_set_up(tmp_path, monkeypatch):
    def save(job):
        tf.saved_model.save(tf.Module(), str(job.output / "model"))

    with monkeypatch.context() as patch:
        patch.setattr(logging.root, "handlers", [])
        Runner(tmp_path, Config()).run(Stage("S", save, [], {}))
        assert logging.root.handlers == []


def test_a_second_run_on_one_folder_is_refused(tmp_path):
    with exclusive(tmp_path), pytest.raises(UserError, match="Another run"), exclusive(tmp_path):
        pass


def test_logs_are_copied_where_links_are_not_allowed(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EPERM, "A required privilege is not held by the client")

    def write_log(job):
        (job.logs / job.options["name"]).touch()

    monkeypatch.setattr(os, "symlink", refuse)
    for name in ("first", "second", "first"):
        Runner(tmp_path, Config()).run(Stage("S", write_log, [], {}, {"name": name}))
        assert [path.name for path in (tmp_path / "tensorboard/S").iterdir()] == [name]


def test_the_manuals_own_stage_runs(tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[2] / "docs/training.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    monkeypatch.chdir(tmp_path)
    samples.write(tmp_path / "labelled.csv", samples.rows())
    exec(example, {"__name__": "__main__"})
    assert int(capsys.readouterr().out) == pytest.approx(480 * 0.88, abs=3)
