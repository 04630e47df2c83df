"""Check a model against a labelled file.

  senti-tf evaluate labelled.csv
  senti-tf evaluate labelled.csv --model=runs/mine/model --report=evaluation.html
  senti-tf evaluate stocks.csv --labels=0:negative,1:positive,2:neutral --json

Prints accuracy, mean recall, macro-F1 and F1-PN with 95% intervals, for the model, each of its
members and the majority class. A file with two classes is scored between those two.
"""

import dataclasses
import logging

from absl import flags as absl_flags

from senti_tf.cli.figures import aligned, define_result_flags, one_source, print_json
from senti_tf.cli.flags import (
    define_language_flag,
    define_model_flag,
    define_read_flags,
    read_options,
)
from senti_tf.cli.terminal import printable
from senti_tf.environment import keep_arrow_from_importing_pandas

logger = logging.getLogger(__name__)


def define_flags(flags: absl_flags.FlagValues) -> None:
    define_model_flag(flags)
    define_language_flag(flags)
    define_result_flags(flags)
    define_read_flags(flags)


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    source = one_source(arguments, flags.report)
    keep_arrow_from_importing_pandas(source)

    from senti_tf.evaluation.evaluate import evaluate

    options = dataclasses.asdict(read_options(flags))
    result = evaluate(
        source, flags.model, any_language=flags.any_language, report=flags.report, **options
    )
    if flags.json:
        print_json(result.to_dict())
    else:
        tables = result.score_table(), result.class_table(), result.confusion_table()
        print(
            printable("\n".join(result.notes)),
            printable("\n".join(result.findings())),
            *map(aligned, tables),
            f"Ranges are 95% intervals. Calibration error: {result.calibration_error:.3f}.",
            sep="\n\n",
        )
        for voter in result.model.voters:
            print(printable(f"{voter.name} (weight {voter.weight}) {voter.description}"))
        print("\nNext step: {}\n  {}".format(*result.next_step()).rstrip())
    if flags.report:
        logger.info("Wrote %s.", flags.report)
