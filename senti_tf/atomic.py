"""Files that appear whole or not at all."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path

from senti_tf.errors import UserError


@contextlib.contextmanager
def atomic_output(path: str | Path) -> Iterator[Path]:
    """Gives an empty temporary file beside `path`, renamed to it if the block raises nothing."""
    path = Path(path).expanduser()
    if path.is_dir():
        raise UserError(f"{path}: this is a folder. Name a file to write.")
    if path.exists() and not path.is_file():
        yield path  # A rename would replace a device or pipe, such as /dev/stdout.
        return
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".partial-{secrets.token_hex(4)}-{target.name[-50:]}")
    try:
        temporary.touch()
        if target.exists():
            shutil.copymode(target, temporary)
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        temporary.replace(target)
    except OSError as error:
        if error.errno and error.filename in (None, str(temporary)):
            error.filename = str(path)
        raise
    finally:
        temporary.unlink(missing_ok=True)
