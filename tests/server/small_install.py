"""Runs senti-tf as if it had only what the small install in docs/serving.md brings."""

import importlib.metadata
import sys
from importlib.machinery import PathFinder
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def installed_by(lines):
    for requirement in map(Requirement, lines):
        if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
            yield canonicalize_name(requirement.name)
            yield from installed_by(importlib.metadata.requires(requirement.name) or [])


listed = (Path(__file__).parents[2] / "requirements-small.txt").read_text().splitlines()
present = {*installed_by(filter(None, (line.split("#")[0].strip() for line in listed)))}
present |= {"senti-tf", "tensorboard"}
absent = {
    module
    for module, packages in importlib.metadata.packages_distributions().items()
    if present.isdisjoint(map(canonicalize_name, packages))
}
# TensorFlow's folder must be found. Its Python cannot run, since what that imports is absent.
absent -= {"tensorflow", *sys.stdlib_module_names}


class BlindFinder(PathFinder):
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        return None if name in absent else super().find_spec(name, path, target)


sys.meta_path[sys.meta_path.index(PathFinder)] = BlindFinder

from senti_tf.cli.main import main  # noqa: E402

main()
