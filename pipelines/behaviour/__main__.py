"""Print a model's pass rates on the behaviour suite, and on hard kinds of wording.

python -m pipelines.behaviour [--model=M] [--failures]
"""

import sys

from absl import flags as absl_flags

import senti_tf
from pipelines.behaviour.cases import load_cases, load_kinds
from pipelines.behaviour.command_line import define_suite_flags, print_rates, refuse_arguments
from pipelines.behaviour.suite import mean_rate, run_cases, tally
from senti_tf.cli.main import run_command


def define_flags(flags: absl_flags.FlagValues) -> None:
    define_suite_flags(flags)


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    refuse_arguments(arguments)
    model = senti_tf.load(flags.model)
    suite, kinds = run_cases(model, load_cases()), run_cases(model, load_kinds())
    print_rates(tally(suite))
    print()
    print_rates(tally(kinds), "Kind of wording")
    print(f"| Mean over the kinds | | | {mean_rate(tally(kinds)):.0%} |")
    if flags.failures:
        print()
        for case, labels in (outcome for outcome in suite + kinds if not outcome.passed):
            answers = (
                f"{probe.text} [{probe.topic or 'overall'}: {label}]"
                for probe, label in zip(case.probes, labels, strict=True)
            )
            print(f"- {case.group}: {' / '.join(answers)}")


if __name__ == "__main__":
    run_command(sys.modules[__name__], sys.argv[1:])
