"""Draw random rows for a person to label.

  senti-tf sample posts.csv --rows=300 --output=sample.xlsx
  senti-tf summarize posts.csv --labelled=sample.xlsx --by=brand

Writes the rows with all their columns, their row_number, and an empty label column, which in xlsx
has a drop-down. Label them from the top and skip none; you can stop at any row.
"""

import logging

from absl import flags as absl_flags

from senti_tf.cli.figures import sources
from senti_tf.cli.flags import LABEL_FLAGS, define_language_flag, define_read_flags, read_options
from senti_tf.cli.output import FORMATS, Output
from senti_tf.errors import UserError

logger = logging.getLogger(__name__)


def define_flags(flags: absl_flags.FlagValues) -> None:
    absl_flags.DEFINE_integer("rows", 300, "How many to draw.", flag_values=flags)
    absl_flags.DEFINE_integer(
        "seed", 0, "With the same seed, more rows begin with the same ones.", flag_values=flags
    )
    absl_flags.DEFINE_multi_string(
        "topic",
        [],
        "Draw from the mentions of this topic, to be labelled toward it. Repeat it for more.",
        flag_values=flags,
    )
    absl_flags.DEFINE_string(
        "model", None, "The model that summarize will use, whose classes are offered.", flags
    )
    define_language_flag(flags)
    absl_flags.DEFINE_string("output", None, "A file for the rows; else stdout, as CSV.", flags)
    absl_flags.DEFINE_enum("format", None, FORMATS[1:], "As for predict.", flags)
    define_read_flags(flags, without=(*LABEL_FLAGS, "topic_column"))


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    files = sources(arguments)
    output = Output.choose(flags.output, flags.format or (None if flags.output else "csv"), True)
    for source in files:
        output.refuse_to_replace(source)
    if output.path and output.path.is_file():
        raise UserError(f"{output.path} exists, and may hold labels. Name a new file.")

    from senti_tf.summaries.answers.scoring import Scoring
    from senti_tf.summaries.labelling.sample import draw
    from senti_tf.summaries.labelling.sheet import write_sheet
    from senti_tf.summaries.rows.files import FileNames, open_files

    opened = open_files(FileNames(files), read_options(flags))
    scoring = Scoring(opened, flags.model, flags.any_language, flags.topic)
    drawn, classes = draw(scoring, flags.rows, flags.seed), scoring.classes
    if output.format == "xlsx":
        with output.open() as file:
            write_sheet(drawn, classes, file)
    else:
        output.write([drawn])
    logger.info(
        'Drew %s rows. From the top, fill in column "%s" with one of: %s. Then pass the file to '
        "summarize as --labelled.",
        f"{len(drawn):,}",
        drawn.added().column_names[-1],
        ", ".join(classes),
    )
