"""What the two programs of this package share."""

from collections.abc import Mapping

from absl import flags as absl_flags

from senti_tf.cli.flags import define_model_flag
from senti_tf.errors import UserError


def define_suite_flags(flags: absl_flags.FlagValues) -> None:
    define_model_flag(flags)
    absl_flags.DEFINE_bool("failures", False, "Also list the failed cases.", flag_values=flags)


def refuse_arguments(arguments: list[str]) -> None:
    if arguments:
        raise UserError(f'Unexpected argument "{arguments[0]}". Name a model with --model.')


def print_rates(rates: Mapping[str, tuple[int, int]], heading: str = "Group") -> None:
    """Prints each group's (passed, total) as a Markdown table."""
    print(f"| {heading} | Passed | Cases | Rate |\n|---|--:|--:|--:|")
    for group, (passed, total) in rates.items():
        print(f"| {group.replace('_', ' ')} | {passed} | {total} | {passed / total:.0%} |")
