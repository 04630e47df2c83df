"""Labels texts with a Hugging Face model, for `senti-tf train --soft_labels`.

Usage: python -m pipelines.teacher FILE... --teacher=NAME --output=labels.jsonl.gz [--fine_tune=F,F]

Without --fine_tune, --teacher is a sentiment classifier; where its classes have names such as
LABEL_0, --labels says what they mean. With --fine_tune, --teacher is an encoder, which learns from
those labelled files first. A rerun goes on where it stopped.
"""

import itertools
import sys
from pathlib import Path

from absl import flags as absl_flags

from pipelines.teaching.rows import Lesson, Question, digest
from senti_tf.cli.flags import define_read_flags, read_options
from senti_tf.cli.main import run_command
from senti_tf.errors import UserError
from senti_tf.extras import require_extra


def define_flags(flags: absl_flags.FlagValues) -> None:
    for name, about in {
        "teacher": "A model's name on the Hugging Face Hub, or its folder.",
        "output": "The file to write, ending in .jsonl.gz.",
    }.items():
        absl_flags.DEFINE_string(name, None, about, required=True, flag_values=flags)
    absl_flags.DEFINE_list(
        "fine_tune", [], "Labelled files to learn from first.", flag_values=flags
    )
    absl_flags.DEFINE_integer("seed", 1, "Makes a run repeatable.", flag_values=flags)
    define_read_flags(flags)


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    if not arguments or not flags.output.endswith(".jsonl.gz"):
        raise UserError("Name the files of texts, and an --output that ends in .jsonl.gz.")
    require_extra("teacher", "torch", "transformers")
    from pipelines.teaching import fine_tune, labelling, transfer
    from senti_tf.datasets import labelled
    from senti_tf.inference.batch_scoring import settle_training_topics

    options, output, teacher = read_options(flags), Path(flags.output), flags.teacher
    texts = list(itertools.chain(*(labelled.read_texts(name, options) for name in arguments)))
    has_topics = False
    if flags.fine_tune:
        sources = [labelled.open_labelled(name, options) for name in flags.fine_tune]
        settle_training_topics(source.table for source in sources)
        classes = labelled.training_classes(sources)
        lessons = [Lesson("", row.text, row.topic, row.label) for row in itertools.chain(*sources)]
        has_topics = any(source.has_topics for source in sources)
        folder = output.with_name(f"teacher-{digest([teacher, flags.seed, classes, lessons])}")
        if not folder.exists():
            fine_tune.fine_tune(teacher, lessons, classes, folder, flags.seed)
        teacher = str(folder)
    questions = transfer.with_topics(texts, flags.seed) if has_topics else map(Question, texts)
    labelling.label(teacher, questions, output, options.labels)


if __name__ == "__main__":
    run_command(sys.modules[__name__], sys.argv[1:])
