import pytest

from pipelines.behaviour import explanations
from senti_tf.cli.main import run_command
from senti_tf.inference.result import WordEffect


@pytest.mark.parametrize(
    ("effects", "passes"),
    [
        ([-0.4, -0.2, 0.1], True),
        ([-0.4, -0.2, 0.3], False),
        ([-0.9, -0.1, 0], False),
        ([0] * 3, False),
    ],
)
def test_each_opinion_word_must_lead_with_a_fair_share(effects, passes):
    case = explanations.Case.parse("*Awful*, *rude* [staff]")
    assert case == ("Awful, rude staff", "staff", {0, 1})
    assert case.passes(list(map(WordEffect, case.text.split(), effects))) == passes


def test_the_reported_cases_are_not_those_that_chose_the_method():
    reported, tuning = (
        {case.text for _, cases in explanations.groups(name) for case in cases}
        for name in ("explanations", "explanations_tuning")
    )
    assert reported and not reported & tuning


def test_a_model_that_knows_two_words_passes_only_their_cases(model, capsys):
    run_command(explanations, ["--tuning", "--failures"])
    out = capsys.readouterr().out
    assert "| one opinion word, overall | 2 | 60 | 3% |" in out
    assert "- one opinion word, overall: The battery is terrible\n" in out
