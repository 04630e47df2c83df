"""A model inside other people's programs, each run for real in a process of its own."""

import json
import os
import pickle
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import requests

import senti_tf
from senti_tf.inference.c_api import CApi
from senti_tf.inference.host_process import left_undisturbed

PROGRAMS = Path(__file__).with_name("programs")
TEXTS = [f"{word} day number {i}" for i in range(150) for word in ("Lovely", "Awful")]
needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="needs fork")


@pytest.fixture
def environment():
    """A user's: without the variables that the test suite sets for TensorFlow."""
    plain = {name: value for name, value in os.environ.items() if not name.startswith("TF_")}
    return plain | {"PYTHONPATH": str(Path(senti_tf.__file__).parents[1])}


@pytest.fixture
def run(environment, tmp_path):
    def run(program):
        command = [sys.executable, PROGRAMS / program]
        settings = {"env": environment, "cwd": tmp_path, "text": True, "timeout": 200}
        done = subprocess.run(command, input=json.dumps(TEXTS), capture_output=True, **settings)
        assert done.returncode == 0, done.stderr
        return json.loads((tmp_path / "found.json").read_text()), done.stderr

    return run


def assert_right(scores, model):
    np.testing.assert_allclose(scores, model.predict(TEXTS).scores, atol=1e-5)


@needs_fork
def test_children_and_pools_give_the_same_scores(run, fast_model):
    found, stderr = run("children.py")
    assert len(found) == 6
    for scores in found.values():
        assert_right(scores, fast_model)
    assert stderr == ""


@needs_fork
def test_a_model_and_the_callers_tensorflow_leave_each_other_alone(run):
    found, stderr = run("beside_tensorflow.py")
    assert found == {"changed": [], "imported": [], "got_its_threads": True, "in_child": 9_000}
    after_load = stderr.removeprefix("loaded\n")
    assert after_load != stderr
    assert "Executing op" in after_load  # TensorFlow's logs are not silenced


@needs_fork
def test_tensorflow_still_exports_the_switch_for_its_shared_pool():
    """Without it, a child hangs if the caller's TensorFlow ran before the first load."""
    assert CApi().shares_intra_op_pool is not None


@needs_fork
def test_gunicorn_with_preload(environment, fast_model):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [sys.executable, "-m", "gunicorn", "--preload", "--workers=2", "wsgi_app:app"]
        command += [f"--bind=fd://{listener.fileno()}", "--no-control-socket"]
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        with subprocess.Popen(
            command, env=environment, cwd=PROGRAMS, pass_fds=[listener.fileno()]
        ) as server:
            try:
                assert_right(requests.post(url, json=TEXTS, timeout=60).json(), fast_model)
            finally:
                server.terminate()
    assert server.returncode == 0


def test_a_pyspark_pandas_udf(run, environment, fast_model):
    pyspark = pytest.importorskip("pyspark")
    environment["PYTHONPATH"] += os.pathsep + str(Path(pyspark.__file__).parents[1])
    environment |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    (*scores, of_null), _ = run("spark_udf.py")
    assert_right(scores, fast_model)
    assert of_null is None


def test_a_thread_that_outlives_the_main_one_can_score_many_texts(run, fast_model):
    found, _ = run("late_thread.py")
    assert len(found) == 30 * len(TEXTS)
    assert_right(found[-len(TEXTS) :], fast_model)


def test_no_scoring_command_imports_tensorflows_python(run):
    found, _ = run("commands.py")
    commands = ["--text", "predict", "evaluate", "summarize", "bulk", "serve"]
    assert found == {command: [] for command in commands}


def test_a_pickle_names_the_model_and_refuses_another_in_its_place(
    fast_model, tmp_path, monkeypatch
):
    assert str(fast_model.path).encode() not in pickle.dumps(fast_model)
    folder = shutil.copytree(fast_model.path, tmp_path / "mine/1")
    monkeypatch.chdir(tmp_path)
    pickled = pickle.dumps(senti_tf.load("mine", threads=1))
    monkeypatch.chdir(folder)

    manifest = folder / "assets.extra/manifest.json"
    original = manifest.read_text()
    manifest.write_text(json.dumps(json.loads(original) | {"fingerprint": "retrained"}))
    with pytest.raises(senti_tf.UserError, match="not the one that was pickled"):
        pickle.loads(pickled)

    manifest.write_text(original)
    copy = pickle.loads(pickled)
    assert (copy.path, copy.threads) == (folder, 1)
    assert pickle.loads(pickled) is copy


def test_what_others_write_to_stderr_during_a_load_is_kept(capfd):
    with left_undisturbed():
        os.write(2, b"I0000 00:00:1.5   12 loader.cc:237] Restoring SavedModel bundle.\n")
        os.write(2, b"from another thread\n")
    assert capfd.readouterr().err == "from another thread\n"


@pytest.mark.parametrize("with_package", [False, True])
def test_missing_libraries_are_named(tmp_path, environment, with_package):
    (tmp_path / "tensorflow.py").touch()
    program = "import sys, senti_tf\n"
    program += "" if with_package else "sys.modules['tensorflow'] = None\n"
    command = [sys.executable, "-c", program + "senti_tf.load('fast')"]
    done = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)
    cause = f"Cannot open {tmp_path}" if with_package else "TensorFlow is not installed"
    assert f"UserError: {cause}" in done.stderr
    assert "pip install" in done.stderr
