import contextlib
import importlib
import os
import subprocess
import sys
import threading
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from senti_tf.config import Config
from senti_tf.stages import bayes_trainer, example_gen, exporter, fingerprints, trainer, transform
from senti_tf.stages.runner import Runner, Stage


@pytest.mark.parametrize(
    ("module", "stages"),
    [
        ("training.optimizers", {trainer}),
        ("training.skip_grams", {bayes_trainer}),
        ("text.emoticons", {example_gen}),
        ("export.graph_edits", {exporter}),
        ("cli.predict", set()),
    ],
)
def test_a_stage_depends_on_the_code_that_it_reaches(module, stages):
    every = (example_gen, transform, trainer, bayes_trainer, exporter)
    assert {s for s in every if f"senti_tf.{module}" in fingerprints.of_code([s.run])} == stages


@pytest.fixture
def own_package(tmp_path, monkeypatch):
    folder = tmp_path / "my_stages"
    folder.mkdir()
    (folder / "__init__.py").touch()
    (folder / "helper.py").write_text("WORD = 'old'\n")
    (folder / "stage.py").write_text(
        "import pandas\nfrom . import helper\n\n"
        "def run(job):\n    (job.output / 'word').write_text(helper.WORD + '!')\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield folder
    for name in ("my_stages", "my_stages.stage", "my_stages.helper"):
        del sys.modules[name]


@pytest.mark.parametrize(
    ("module", "old", "new", "word"),
    [("helper", "old", "new", "new!"), ("stage", "!", "?", "old?")],
)
def test_a_stage_from_outside_reruns_when_its_code_changes(own_package, module, old, new, word):
    stage = importlib.import_module("my_stages.stage")

    def output():
        return Runner(own_package.parent, Config()).run(Stage("S", partial(stage.run), [], {}))

    first = output()
    assert "pandas" not in fingerprints.of_code([stage.run])
    file = own_package / f"{module}.py"
    file.write_text(file.read_text().replace(old, new))
    assert output() == first  # the old code is still the one that is loaded
    importlib.reload(sys.modules[f"my_stages.{module}"])
    assert (output() / "word").read_text() == word


def test_code_without_a_file_is_never_cached():
    typed = {"__name__": "__main__"}
    exec("def run(job): pass", typed)
    assert fingerprints.of_code([typed["run"]]) != fingerprints.of_code([typed["run"]])


SIZES = {"units": 1}


def sized(words, units=1):
    return [SIZES["units"] * units for _ in words]


def unsized(words):
    return words


def enclosing(units):
    def body(words):
        return body(words[units:])

    return body


class Body:
    def __init__(self, units):
        self.units = units

    def __call__(self, words):
        return self.units


@pytest.mark.parametrize(
    "make",
    [
        lambda n: [sized, unsized][n],
        lambda n: [lambda words: 1, lambda words: 2][n],
        lambda n: partial(sized, units=n),
        lambda n: partial(sized, units=np.arange(5_000) == 2_000 + n),
        lambda n: lambda words, units=n: units,
        enclosing,
        lambda n: contextlib.contextmanager(enclosing(n)),
        Body,
        lambda n: Body(Config(seed=n)).__call__,
    ],
)
def test_functions_from_one_file_are_told_apart(make):
    first, again, other = (fingerprints.of_code([make(n)]) for n in (0, 0, 1))
    assert first == again != other


def test_a_global_that_a_function_reads_counts(monkeypatch):
    before = fingerprints.of_code([lambda words: sized(words)])
    assert fingerprints.of_code([lambda words: sized(words)]) == before
    monkeypatch.setitem(SIZES, "units", 2)
    assert fingerprints.of_code([lambda words: sized(words)]) != before


def test_a_value_that_cannot_be_compared_is_never_cached():
    function = partial(sized, units=threading.Lock())
    assert fingerprints.of_code([function]) != fingerprints.of_code([function])


def test_a_script_edited_while_it_runs_is_known_by_the_code_that_ran(tmp_path):
    script = tmp_path / "script.py"
    source = (
        "import pathlib\nfrom senti_tf.stages import fingerprints\n\n"
        "def stage(job):\n    return job in {'old', 'a', 'b'}\n\n"
        "def key():\n    print(fingerprints.of_value(fingerprints.of_code([stage])))\n\n"
        "key()\npathlib.Path(__file__).write_text('half an (edit')\nkey()\n"
    )

    def keys(source):
        script.write_text(source)
        root = {"PYTHONPATH": str(Path(__file__).parents[2])}
        return subprocess.check_output([sys.executable, script], env=os.environ | root).split()

    assert len({*keys(source), *keys(source)}) == 1
