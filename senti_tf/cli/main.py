"""The senti-tf command: dispatch, help, and turning errors into messages and exit codes."""

import atexit
import contextlib
import errno
import gc
import importlib
import logging
import os
import shutil
import signal
import sys
import textwrap
import threading
from collections.abc import Iterator, Sequence
from types import ModuleType

from absl import flags as absl_flags

import senti_tf
from senti_tf.cli.terminal import printable
from senti_tf.environment import collect_garbage_seldom, configure_tensorflow
from senti_tf.errors import ModelRejectedError, UserError

COMMANDS = {
    "predict": "Score texts or a file.",
    "evaluate": "Check a model against a labelled file.",
    "summarize": "Sum a file up by column, topic, theme or date.",
    "sample": "Draw rows to label, which correct a summary.",
    "train": "Train a model, or fine-tune one on your labels.",
    "serve": "Serve a model over HTTP, with a page to try it.",
    "bulk": "Score many files with Apache Beam.",
}
_HELP_FLAGS = {"-h", "-help", "--help", "--helpfull", "--helpshort"}


def main(argv: Sequence[str] | None = None) -> None:
    # At exit Python would search TensorFlow's objects for cycles, which takes over a second.
    atexit.register(gc.freeze)
    command, *rest = (sys.argv[1:] if argv is None else argv) or ["--help"]
    with _exit_codes():
        if command == "help" and rest:
            command, rest = rest[0], ["--help"]
        if command in ("predict", "evaluate", "summarize", "sample"):
            collect_garbage_seldom()
        if command in COMMANDS:
            run_command(importlib.import_module(f"senti_tf.cli.{command}"), rest)
        elif command in _HELP_FLAGS or command == "help":
            print("Sentiment for tweets and other short texts.\n\nUsage: senti-tf COMMAND ...\n")
            for name, summary in COMMANDS.items():
                print(f"  {name:<11}{summary}")
            print("\nsenti-tf COMMAND --help lists a command's flags.")
        elif command == "--version":
            print(f"senti-tf {senti_tf.__version__}")
        else:
            raise UserError(f'Unknown command "{command}". Use one of: {", ".join(COMMANDS)}.')


def run_command(module: ModuleType, argv: Sequence[str]) -> None:
    """Runs a module that has `define_flags` and `run`. `argv` lacks the program's name."""
    configure_tensorflow()
    with _exit_codes(), _logging_to_stderr(), _unwinding_on_signals():
        flags = absl_flags.FlagValues()
        module.define_flags(flags)
        own = list(argv[: argv.index("--")] if "--" in argv else argv)
        if _HELP_FLAGS.intersection(own):
            print(_help(module, flags))
            return
        try:
            _, *arguments = flags(["senti-tf", *own])
        except (absl_flags.Error, UnicodeError) as error:
            raise UserError(f"{str(error).rstrip('.')}. See --help.") from None
        _refuse_repeats(flags, own)
        module.run(flags, [*arguments, *argv[len(own) + 1 :]])


def _refuse_repeats(flags: absl_flags.FlagValues, argv: Sequence[str]) -> None:
    """absl would keep the last value in silence. That suits only a flag file's, as a default."""
    names = [word.lstrip("-").partition("=")[0] for word in argv if word.startswith("-")]
    for name in names:
        if name not in flags or flags[name].present < 2:
            continue
        if flags[name].boolean and f"no{name}" in names:
            raise UserError(f"Found both --{name} and --no{name}. Leave one out.")
        takes_one = not (flags[name].boolean or flags[name].flag_type().startswith("multi "))
        if takes_one and names.count(name) > 1:
            raise UserError(f"--{name} is given {names.count(name)} times. It takes one value.")


def _help(module: ModuleType, flags: absl_flags.FlagValues) -> str:
    width = min(100, shutil.get_terminal_size().columns)
    lines = [(module.__doc__ or "").strip(), "", "Flags:"]
    for name in flags:
        flag = flags[name]
        if name == flag.name:  # not its short name
            shown = flag.default_as_str if flag.default not in (None, "", [], ()) else None
            default = f" (default: {shown})" if shown else ""
            lines.append(f"  --{'[no]' if flag.boolean else ''}{name}{default}")
            description = flag.help.split(";\n    repeat this option")[0]
            lines.append(textwrap.indent(textwrap.fill(description, max(20, width - 6)), " " * 6))
    return "\n".join([*lines, "  --flagfile", "      A file of further flags, one a line."])


@contextlib.contextmanager
def _exit_codes() -> Iterator[None]:
    try:
        yield
        sys.stdout.flush()
    except UserError as error:
        _fail(str(error), 2)
    except ModelRejectedError as error:
        _fail(str(error), 1)
    except ModuleNotFoundError as error:  # as in the small install, which only predicts and serves
        _fail(f"This needs {error.name}, which is not installed. In a clone, run: pip install .", 2)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        _abandon_stdout()
        sys.exit(0)
    except OSError as error:
        try:
            sys.stdout.flush()
        except OSError:
            _abandon_stdout()
        place = f"{error.filename}: " if error.filename else ""
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            _fail(f"{place}No space left on the disk. Free some, or write elsewhere.", 1)
        is_path = error.errno in (errno.ENOENT, errno.EACCES, errno.ENOTDIR, errno.EEXIST)
        if is_path:
            _fail(f"{place}{error.strerror}. Check the path and its permissions.", 2)
        _fail(f"{place}{error.strerror or error}.", 1)


@contextlib.contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """Left alone, these would end the process on the spot and leave its partial files behind."""
    is_main = threading.current_thread() is threading.main_thread()
    with contextlib.ExitStack() as restore:
        for name in ("SIGTERM", "SIGHUP") if is_main else ():
            number = getattr(signal, name, None)  # Windows has no SIGHUP, and nohup ignores it.
            if number and signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, lambda received, _: sys.exit(128 + received))
                restore.callback(signal.signal, number, signal.SIG_DFL)
        yield


def _fail(message: str, code: int) -> None:
    print(printable(message), file=sys.stderr)
    sys.exit(code)


def _abandon_stdout() -> None:
    """Python flushes stdout as it exits, and would report the same failure again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class _PlainFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


@contextlib.contextmanager
def _logging_to_stderr() -> Iterator[None]:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_PlainFormatter())
    loggers = [logging.getLogger(n) for n in ("senti_tf", "pipelines", "benchmarks", "__main__")]
    for logger in loggers:
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)
        logger.propagate = False  # Libraries add root handlers, which would repeat each line.
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeHandler(handler)
            logger.setLevel(logging.NOTSET)
            logger.propagate = True
