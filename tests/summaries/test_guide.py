"""Runs the commands of docs/guide.md, and checks what it says that they show."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import senti_tf
from senti_tf.cli.main import main

ROOT = Path(__file__).parents[2]


def test_the_guide_does_what_it_says(tmp_path, monkeypatch, capsys):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/guide.md").read_text("utf-8"), re.DOTALL)
    model, told = senti_tf.load(), []
    monkeypatch.setattr(senti_tf, "load", lambda name: model)
    monkeypatch.chdir(tmp_path)
    for program, *arguments in map(shlex.split, "".join(blocks).splitlines()):
        if program == "python":
            *arguments, _, output = arguments
            Path(output).write_bytes(
                subprocess.check_output([sys.executable, *arguments], cwd=ROOT)
            )
        else:
            main(arguments)
            told.append(capsys.readouterr().err)

    report, fee, _, april, both = told
    assert re.search(r"Norland does worst.*Part of it is “bag", report)
    assert "Sentiment fell. Before" in fee and "Complaints about “fee” appeared" in fee
    assert "“wifi” is a new theme of complaint" in april
    assert re.search(r"Complaints about “bag\S*” fell", both)
    assert {path.name for path in Path().glob("*.html")} == {
        "march.html",
        "fee.html",
        "april.html",
        "both.html",
    }
