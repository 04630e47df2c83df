import importlib
import sys
from functools import partial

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
