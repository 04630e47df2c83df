"""Optional dependencies."""

import importlib.util

from senti_tf.errors import UserError


def require_extra(extra: str, *modules: str) -> None:
    """Names the install command when one of an extra's top-level modules is missing."""
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise UserError(
                f'This needs the "{extra}" extra ({module} is not installed). '
                f'In a clone of senti-tf, run: pip install ".[{extra}]"'
            )
