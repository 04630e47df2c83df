import re
import subprocess
import sys
from pathlib import Path

import requests

SENTI_TF = [sys.executable, "-P", str(Path(__file__).with_name("small_install.py"))]


def run(*arguments):
    return subprocess.run([*SENTI_TF, *arguments], capture_output=True, text=True, timeout=120)


def test_it_predicts(saved):
    posts = saved("posts.csv", "id,text\n1,I love it\n2,Awful service\n")
    done = run("predict", posts, "--model=fast", "--format=table", "--explain")
    assert done.returncode == 0, done.stderr
    assert re.findall("positive|negative", done.stdout) == ["positive", "negative"]


def test_it_serves():
    command = [*SENTI_TF, "serve", "--model=fast", "--port=0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            first_line = server.stderr.readline()
            assert first_line.startswith("Try it at ")
            url = first_line.split()[-1]
            asked = requests.post(f"{url}/v1/models/fast:predict", json={"inputs": ["I love it"]})
            tried = requests.post(f"{url}/try", json={"text": "Awful app", "topics": ["app"]})
        finally:
            server.kill()
    assert asked.json()["outputs"]["label"] == ["positive"]
    assert [answer["label"] for answer in tried.json()["answers"]] == ["negative"] * 2


def test_another_command_says_what_to_install(saved):
    posts = saved("posts.csv", "text,label\nI love it,positive\n")
    done = run("evaluate", posts, f"--report={posts}.html")
    assert done.returncode == 2
    assert done.stderr.endswith("is not installed. In a clone, run: pip install .\n")
