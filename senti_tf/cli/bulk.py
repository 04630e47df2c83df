"""Score many files with Apache Beam.

  senti-tf bulk 'posts/*.jsonl' --output=scored/posts
  senti-tf bulk 'posts/*.csv' --output=scored/posts -- \\
      --direct_running_mode=multi_processing --direct_num_workers=4

Each file gives PREFIX-00000-of-0000N.jsonl, with the columns that predict adds. Bad records go to
PREFIX.dead_letters-*.jsonl with the reason. Whatever follows "--" goes to Beam.
"""

import itertools
import logging

from absl import flags as absl_flags

from senti_tf.bulk.job import FORMATS, BulkJob
from senti_tf.cli.flags import (
    LABEL_FLAGS,
    define_language_flag,
    define_model_flag,
    define_read_flags,
    read_options,
)
from senti_tf.errors import UserError
from senti_tf.extras import require_extra


def define_flags(flags: absl_flags.FlagValues) -> None:
    absl_flags.DEFINE_string("output", None, "The start of every output file's path.", flags)
    absl_flags.DEFINE_enum("format", BulkJob.format, FORMATS, "The outputs' format.", flags)
    define_model_flag(flags)
    define_language_flag(flags)
    absl_flags.DEFINE_multi_string("topic", [], "As for predict: a row per topic.", flags)
    absl_flags.DEFINE_bool("escape_formulas", True, "As for predict, in CSV and TSV.", flags)
    absl_flags.DEFINE_integer(
        "parts_per_file",
        BulkJob.parts_per_file,
        "Share each file among this many workers, when there are fewer files than workers.",
        lower_bound=1,
        flag_values=flags,
    )
    define_read_flags(flags, without=LABEL_FLAGS)


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    patterns = tuple(itertools.takewhile(lambda argument: not argument.startswith("-"), arguments))
    if not patterns or not flags.output:
        raise UserError(
            "Give files and --output, as in: senti-tf bulk 'in/*.csv' --output=out/posts"
        )
    require_extra("bulk", "apache_beam")
    logging.disable(logging.WARNING)  # on import, Beam warns about its unused cloud clients
    from senti_tf.bulk import pipeline

    logging.disable(logging.NOTSET)
    job = BulkJob(
        patterns,
        flags.output,
        model=flags.model,
        any_language=flags.any_language,
        format=flags.format,
        topics=tuple(flags.topic),
        options=read_options(flags),
        parts_per_file=flags.parts_per_file,
        escape_formulas=flags.escape_formulas,
        beam_arguments=tuple(arguments[len(patterns) :]),
    )
    pipeline.run(job)
