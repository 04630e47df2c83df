"""Sum up a file's sentiment by column, topic or date.

  senti-tf summarize posts.csv --by=brand
  senti-tf summarize posts.csv --by=brand --by=week --report=summary.html
  senti-tf summarize posts.csv --topic=app --topic=delivery --output=topics.csv
  senti-tf summarize posts.csv --themes --by=brand
  senti-tf summarize march.csv april.csv --by=file --where=country=UK
  senti-tf summarize reviews.csv --split=2024-03-01
  senti-tf summarize april.csv --themes_from=themes.txt
  senti-tf summarize posts.csv --labelled=sample.xlsx --by=brand

Gives each group's rows, each class's share with an interval for the true one, and net: the
positive share less the negative. A file that `predict` wrote is not scored again, and nor is one
whose labels you name with --label_column.
"""

import dataclasses
import logging
from typing import Any

from absl import flags as absl_flags

from senti_tf.cli.figures import aligned, define_result_flags, print_json, sources
from senti_tf.cli.flags import define_language_flag, define_read_flags, read_options
from senti_tf.cli.output import FORMATS, Output
from senti_tf.cli.terminal import one_line
from senti_tf.errors import UserError

logger = logging.getLogger(__name__)

# The flags that `summarize` takes as they are.
_REPEATED = {
    "by": "A column, or a period of the file's dates: hour, day, week, month, quarter or year. "
    "COLUMN:PERIOD names the column of dates. Also file and language. Repeat it for several.",
    "where": 'Count only the rows with COLUMN=VALUE; also != < <= > >=. Repeat it for "and".',
}
_SINGLE = {
    "split": "Compare before and after a date, as in 2024-03-01, or a column's value, as in "
    "version:9.0.12. The value itself is after.",
    "save_themes": "Write the themes to this text file.",
    "themes_from": "Count the themes of this text file.",
    "labelled": "What `senti-tf sample` drew, with labels filled in. It corrects the shares. "
    "--label_column and --labels are then about this file.",
    "timezone": "Move times that have an offset to this zone, such as Europe/Berlin.",
    "model": '"default", "fast" or the folder of a model. If left out, the results that the file '
    'already holds, or else "default".',
}
_PASSED_ON = [*_REPEATED, *_SINGLE, "themes", "date_order", "any_language", "report"]
_TOPIC = "The sentiment toward this topic, over the rows that mention it. Repeat it for more."
_THEMES = (
    "Find what people complain about and praise: a row per theme. --nothemes leaves them out of a "
    "report or a split."
)
_DATE_ORDER = "How to read 03/04/2024, if no other date in the column shows it."


def define_flags(flags: absl_flags.FlagValues) -> None:
    for name, meaning in (_REPEATED | {"topic": _TOPIC}).items():
        absl_flags.DEFINE_multi_string(name, [], meaning, flags)
    absl_flags.DEFINE_bool("themes", None, _THEMES, flags)
    for name, meaning in _SINGLE.items():
        absl_flags.DEFINE_string(name, None, meaning, flags)
    absl_flags.DEFINE_enum("date_order", None, ["dmy", "mdy"], _DATE_ORDER, flags)
    define_language_flag(flags)
    define_result_flags(flags)
    absl_flags.DEFINE_string("output", None, "A file for the figures; else stdout.", flags)
    absl_flags.DEFINE_enum("format", None, FORMATS, "As for predict.", flags)
    absl_flags.DEFINE_bool("escape_formulas", True, "As for predict, in CSV and TSV.", flags)
    define_read_flags(flags)


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    output = Output.choose(flags.output, flags.format, flags.escape_formulas)
    if output.path and (flags.json or output.format == "table"):
        raise UserError("--json and --format=table print to stdout. Leave them out, or --output.")
    if flags.json and flags.format:
        raise UserError("--json and --format both choose how to print. Leave one out.")
    if flags["escape_formulas"].present and (flags.json or output.format not in ("csv", "tsv")):
        raise UserError("--escape_formulas is about CSV and TSV. Leave it out, or write those.")
    if flags.themes is False and not (flags.report or flags.split):
        raise UserError("--nothemes is about the report. Leave it out, or add --report.")

    from senti_tf.summaries.rows.files import FileNames, matching_files
    from senti_tf.summaries.summarize import summarize
    from senti_tf.summaries.terminal import text_table

    files = FileNames(sources(matching_files(arguments), flags.report, flags.save_themes))
    for source in filter(None, [*files, flags.labelled, flags.themes_from]):
        output.refuse_to_replace(source)
    options: dict[str, Any] = {name: flags[name].value for name in _PASSED_ON}
    result = summarize(
        files, topics=flags.topic, **options, **dataclasses.asdict(read_options(flags))
    )
    # Skipped records were logged when they were read.
    notes = [note for note in result.notes if not note.startswith("Skipped ")]
    for sentence in [*notes, *result.findings]:
        logger.info("%s", one_line(sentence))
    if flags.json:
        print_json(result.to_dict())
    elif output.format == "table":
        print(aligned(text_table(result.shares)))
    else:
        output.write([result.shares.as_batch()])
    for path in filter(None, (output.path, flags.report, flags.save_themes)):
        logger.info("Wrote %s.", path)
