"""The errors that the command line prints without a traceback."""


class UserError(ValueError):
    """A mistake the user can mend. The message gives the place, the value and the remedy."""


class ModelRejectedError(RuntimeError):
    """Training ran, but its model must not be published. The message says why."""
