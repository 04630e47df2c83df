import types
from collections import Counter

import pytest

from pipelines.behaviour import __main__ as program
from pipelines.behaviour import pass_rates
from pipelines.behaviour.cases import load_cases, load_kinds
from senti_tf.cli.main import run_command
from senti_tf.errors import UserError

CASES = load_cases()
KINDS = load_kinds()
PROBES = [probe for case in CASES + KINDS for probe in case.probes]


def answering(model, label):
    def predict(texts, topics):
        pairs = zip(texts, topics or [""] * len(texts), strict=True)
        return types.SimpleNamespace(labels=[label(*pair) for pair in pairs])

    model.predict = predict
    return model


def test_cases_are_distinct_and_well_formed(model):
    assert len(set(CASES + KINDS)) == len(CASES + KINDS)
    assert all(set(p.accepted) <= set(model.classes) and p.topic in p.text for p in PROBES)
    assert all(len(set(case.probes)) == len(case.probes) for case in CASES)


def test_right_answers_pass_everything(model):
    key = {(p.text, p.topic): p.accepted[-1] for p in PROBES if p.accepted}
    rates = pass_rates(answering(model, lambda *probe: key.get(probe, "neutral")))
    assert rates == {group: (n, n) for group, n in Counter(case.group for case in CASES).items()}


def test_a_constant_answer_passes_no_two_target_case_and_half_the_emoji(model):
    model.follows_topics = False
    rates = pass_rates(answering(model, lambda *_: "positive"))
    assert rates["two_targets"][0] == rates["plain_facts"][0] == 0
    assert rates["lone_emoji"] == (15, 30)


def test_a_name_that_moves_the_label_fails_its_swaps(model, capsys):
    answering(model, lambda text, _: "negative" if "Greg" in text else "neutral")
    run_command(program, ["--failures"])
    out = capsys.readouterr().out
    failed = [line for line in out.splitlines() if line.startswith("- swapped")]
    assert len(failed) == 6
    assert all("Greg" in line for line in failed)
    assert "| swapped names | 44 | 50 | 88% |" in out


def test_each_kind_of_wording_counts_the_same_in_the_mean(model, capsys):
    key = {c.probes[0].text: c.probes[0].accepted[0] for c in KINDS if c.group == "long_review"}
    answering(model, lambda text, _: key.get(text))
    run_command(program, [])
    out = capsys.readouterr().out
    assert "| long review | 6 | 6 | 100% |" in out
    assert "| Mean over the kinds | | | 5% |" in out


def test_a_model_of_other_classes_is_refused(model):
    model.classes = ["bearish", "bullish"]
    with pytest.raises(UserError, match="needs a model of negative, neutral and positive"):
        pass_rates(model)
