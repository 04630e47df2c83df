import errno
import logging
import subprocess
import sys
import types

import pytest
from absl import flags as absl_flags

from senti_tf.cli.main import COMMANDS, run_command
from senti_tf.errors import ModelRejectedError, UserError


def command(run):
    def define_flags(flags):
        absl_flags.DEFINE_integer("size", 3, "How many.", flag_values=flags)

    return types.SimpleNamespace(__doc__="Does a thing.", define_flags=define_flags, run=run)


def test_flags_come_from_anywhere_and_arguments_keep_their_order(tmp_path):
    (tmp_path / "flags").write_text("--size=7\n")
    seen = []
    argv = ["a", f"--flagfile={tmp_path / 'flags'}", "-", "--", "--size=9", "--help"]
    run_command(command(lambda flags, arguments: seen.extend([flags.size, arguments])), argv)
    assert seen == [7, ["a", "-", "--size=9", "--help"]]


@pytest.mark.parametrize(
    ("error", "code", "message"),
    [
        (UserError("a.csv:3: \x1b[2Jodd."), 2, "a.csv:3: \\x1b[2Jodd.\n"),
        (ModelRejectedError("No better than chance."), 1, "No better than chance.\n"),
        (KeyboardInterrupt(), 130, ""),
        (
            OSError(errno.ENOSPC, "No space left on device", "out.csv"),
            1,
            "out.csv: No space left on the disk. Free some, or write elsewhere.\n",
        ),
        (
            PermissionError(errno.EACCES, "Permission denied", "out.csv"),
            2,
            "out.csv: Permission denied. Check the path and its permissions.\n",
        ),
    ],
)
def test_an_error_is_one_line_and_an_exit_code(capsys, error, code, message):
    def run(flags, arguments):
        raise error

    with pytest.raises(SystemExit) as stop:
        run_command(command(run), [])
    assert (stop.value.code, *capsys.readouterr()) == (code, "", message)


def test_logs_are_plain_lines_on_stderr(capsys):
    run_command(command(lambda *_: logging.getLogger("senti_tf.x").info("Read \x07%d.", 3)), [])
    assert capsys.readouterr() == ("", "Read \\x073.\n")


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["predcit"], "predict, evaluate"),
        (["predict", "--outptu=a.csv"], "Did you mean: output"),
        (["predict", "--format=pdf"], "jsonl"),
        (["predict", "--flagfile=missing.txt"], "missing.txt"),
    ],
)
def test_a_usage_mistake_exits_2(run_cli, arguments, named):
    outcome = run_cli(*arguments)
    assert (outcome.code, outcome.out) == (2, "")
    assert named in outcome.err


def test_help_lists_the_commands_and_their_flags(run_cli):
    assert all(name in run_cli("--help").out for name in COMMANDS)
    assert "--model (default: 'default')" in run_cli("predict", "--help").out


def test_help_imports_nothing_heavy():
    script = (
        "import sys; from senti_tf.cli.main import COMMANDS, main\n"
        "for command in COMMANDS: main([command, '--help'])\n"
        "sys.exit(' '.join({'numpy', 'pyarrow', 'tensorflow'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
