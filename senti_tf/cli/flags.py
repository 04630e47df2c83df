"""Flags that several commands share."""

from collections.abc import Collection

from absl import flags as absl_flags

from senti_tf.tables.options import ReadOptions

LABEL_FLAGS = ("label_column", "labels", "distant_labels")
_READ_FLAGS = {
    "text_column": "The column of texts, by name or 1-based number. Found by itself if left out.",
    "label_column": "The column of labels, by name or number.",
    "topic_column": 'The column of topics, by name or number; "none" ignores topics.',
    "labels": "What the file's labels mean, as in 0:negative,4:positive.",
    "distant_labels": "What the labels of the --distant file mean.",
    "encoding": "The file's encoding, if it is not UTF-8, UTF-16 or Windows-1252.",
}


def define_read_flags(
    flags: absl_flags.FlagValues, without: Collection[str] = ("distant_labels",)
) -> None:
    """`without` names those that the command has no use for, so that it refuses them."""
    for name, description in _READ_FLAGS.items():
        if name not in without:
            absl_flags.DEFINE_string(name, None, description, flag_values=flags)


def read_options(flags: absl_flags.FlagValues) -> ReadOptions:
    return ReadOptions(**{name: flags[name].value or None for name in _READ_FLAGS if name in flags})


def define_model_flag(flags: absl_flags.FlagValues) -> None:
    absl_flags.DEFINE_string(
        "model", "default", '"default", "fast" or the folder of a model.', flag_values=flags
    )
