"""A training run, stage by stage, as a program to copy and vary.

Usage: python -m pipelines.train FLAGS, with the flags of `senti-tf train`.

Each stage returns where its results lie, and is cached by its inputs, settings and code.
docs/training.md shows how to add a stage, and docs/keras.md how to add a member.
"""

import sys

from absl import flags as absl_flags

from senti_tf.cli import train as command
from senti_tf.cli.main import run_command

define_flags = command.define_flags


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    request, run_dir, export_dir = command.read_request(flags, arguments)

    # Imported here, so that --help and a mistaken flag do not wait for TensorFlow.
    from senti_tf.stages import pusher
    from senti_tf.stages.runner import exclusive
    from senti_tf.stages.wiring import Pipeline

    with exclusive(run_dir):
        stages = Pipeline(request, run_dir)

        examples = stages.example_gen()  # checked files, as TFRecords of texts
        data = stages.transform(examples)  # the vocabulary, the vectors, and the texts as ids
        stages.statistics_gen(examples, data)

        # A network learns from distant, teacher and gold labels in turn; Bayes from gold alone.
        members = {name: stages.train_member(name, data) for name in request.config.members}
        vote = stages.voter(data, members)

        export = stages.exporter(examples, data, members, vote)  # one SavedModel, from raw text
        export = stages.infra_validator(export)
        candidate = stages.evaluator(examples, export, export_dir)
        model_dir = pusher.push(candidate, export_dir)  # refuses a model that was not blessed

    command.print_scores(candidate.manifest.metrics, model_dir)


if __name__ == "__main__":
    run_command(sys.modules[__name__], sys.argv[1:])
