"""`senti-tf train` is killed again and again, and must still end with the unbroken run's model."""

import random
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

import senti_tf
from senti_tf.export.stored_weights import read_weights
from senti_tf.inference.manifest import versions
from tests import samples

KILLS = 20
CHECKPOINTS = "run/stages/Trainer/*/*/resume/checkpoint.npz"
SETTINGS = samples.TINY | {"epochs": 40, "cnn_dropout": 0.3, "word_dropout": 0.2}


@pytest.fixture
def command(tmp_path):
    train = samples.write(tmp_path / "train.csv", samples.rows(topics=True))
    flags = samples.flags(SETTINGS | {"train": train, "run_dir": tmp_path / "run"})
    return [sys.executable, "-m", "senti_tf", "train", *flags]


def start_and_wait_for_work(command):
    """Returns once a stage that is not cached has begun, or the run has ended."""
    process = subprocess.Popen(
        command, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True
    )
    for line in process.stderr:
        if ": running" in line:
            break
    return process


def test_killed_runs_resume_to_the_same_model(command, tmp_path):
    unbroken = senti_tf.train(tmp_path / "train.csv", run_dir=tmp_path / "unbroken", **SETTINGS)
    chance, logs = random.Random(0), ""
    for kill in range(KILLS):
        with start_and_wait_for_work(command) as process:
            if kill == 3:  # however slow the machine, one kill lands after an epoch
                while process.poll() is None and not any(tmp_path.glob(CHECKPOINTS)):
                    time.sleep(0.01)
                process.kill()
            time.sleep(chance.uniform(0, 1.5))
            process.kill()
            logs += process.stderr.read()
        for version in versions(tmp_path / "run/model"):
            senti_tf.load(version)
    logs += subprocess.run(command, check=True, capture_output=True, text=True).stderr

    assert "resuming after epoch" in logs
    (resumed,) = versions(tmp_path / "run/model")
    for part in ("cnn", "lstm", "bayes", "ensemble"):
        expected, found = (read_weights(model, part) for model in (unbroken.model_dir, resumed))
        assert expected
        for name in expected:
            np.testing.assert_array_equal(found[name], expected[name], name)


def test_ctrl_c_exits_cleanly(command, request):
    # A shell's background job ignores Ctrl-C, and would pass that on to the child.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    with start_and_wait_for_work(command) as process:
        for line in process.stderr:
            if "Trainer/cnn: running" in line:
                break
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
        assert process.wait() == 130
