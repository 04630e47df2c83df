"""The errors that the command line prints without a traceback."""

from pathlib import Path


class UserError(ValueError):
    """A mistake the user can mend. The message gives the place, the value and the remedy."""


class ModelRejectedError(RuntimeError):
    """Training ran, but its model must not be published. The message says why."""

    model_dir: Path | None = None  # the model, if it works and only its scores fell short
