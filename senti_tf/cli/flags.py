"""Flags that several commands share."""

from collections.abc import Callable, Collection

from absl import flags as absl_flags

from senti_tf.tables.options import ReadOptions

LABEL_FLAGS = ("label_column", "labels", "distant_labels")
_READ_FLAGS = {
    "text_column": "The column of texts, by name or 1-based number. Found by itself if left out. "
    "Repeat it to score several columns.",
    "label_column": "The column of labels, by name or number.",
    "topic_column": 'The column of topics, by name or number; "none" ignores topics.',
    "labels": "What the file's labels mean, as in 0:negative,4:positive; stars for 1 to 5; "
    "nps for 0 to 10.",
    "distant_labels": "What the labels of the --distant file mean.",
    "encoding": "The file's encoding, such as cp1251. Found by itself if left out.",
    "header": "Whether the first row names the columns. Found by itself if left out.",
    "records": "The sheet of a workbook, or the list of rows in a JSON file, such as data.posts; "
    '"." is the top.',
}
_KINDS: dict[str, Callable[..., object]] = {
    "header": absl_flags.DEFINE_bool,
    "text_column": absl_flags.DEFINE_multi_string,
}


def define_read_flags(
    flags: absl_flags.FlagValues, without: Collection[str] = ("distant_labels",)
) -> None:
    """`without` names those that the command has no use for, so that it refuses them."""
    for name, description in _READ_FLAGS.items():
        if name not in without:
            define = _KINDS.get(name, absl_flags.DEFINE_string)
            define(name, None, description, flag_values=flags)


def read_options(flags: absl_flags.FlagValues) -> ReadOptions:
    given = {name: flags[name].value for name in _READ_FLAGS if name in flags}
    columns = tuple(filter(None, given.get("text_column") or ()))
    given["text_column"] = columns if len(columns) > 1 else "".join(columns)
    return ReadOptions(**{name: value for name, value in given.items() if value != ""})


def define_language_flag(flags: absl_flags.FlagValues) -> None:
    about = "Answer even for texts in a language that the model has not learnt."
    absl_flags.DEFINE_bool("any_language", False, about, flag_values=flags)


def define_model_flag(flags: absl_flags.FlagValues) -> None:
    absl_flags.DEFINE_string(
        "model", "default", '"default", "fast" or the folder of a model.', flag_values=flags
    )
