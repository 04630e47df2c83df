"""Print a model's pass rates on the behaviour suite as a Markdown table.

python -m pipelines.behaviour [--model=M] [--failures]
"""

import sys

from absl import flags as absl_flags

import senti_tf
from pipelines.behaviour.suite import run_cases, tally
from senti_tf.cli.flags import define_model_flag
from senti_tf.cli.main import run_command
from senti_tf.errors import UserError


def define_flags(flags: absl_flags.FlagValues) -> None:
    define_model_flag(flags)
    absl_flags.DEFINE_bool("failures", False, "Also list the failed cases.", flag_values=flags)


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    if arguments:
        raise UserError(f'Unexpected argument "{arguments[0]}". Name a model with --model.')
    outcomes = run_cases(senti_tf.load(flags.model))
    print("| Group | Passed | Cases | Rate |\n|---|--:|--:|--:|")
    for group, (passed, total) in tally(outcomes).items():
        print(f"| {group.replace('_', ' ')} | {passed} | {total} | {passed / total:.0%} |")
    if flags.failures:
        print()
        for case, labels in (outcome for outcome in outcomes if not outcome.passed):
            answers = (
                f"{probe.text} [{probe.topic or 'overall'}: {label}]"
                for probe, label in zip(case.probes, labels, strict=True)
            )
            print(f"- {case.group}: {' / '.join(answers)}")


if __name__ == "__main__":
    run_command(sys.modules[__name__], sys.argv[1:])
