"""InfraValidator: a fresh process must load and run the export as TF Serving would.

Outputs an empty `INFRA_BLESSED`. A failure is not cached, since the machine may have caused it.
"""

import subprocess
import sys
from pathlib import Path

from senti_tf.errors import ModelRejectedError
from senti_tf.export import serving_check
from senti_tf.stages.runner import Job

CONFIG_GROUPS = ()


def check(model: Path, expected: Path) -> None:
    command = [sys.executable, "-P", serving_check.__file__, str(model), str(expected)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        cause = (done.stderr.strip().splitlines() or [f"exit code {done.returncode}"])[-1]
        raise ModelRejectedError(f"The model was not pushed: it failed the serving check: {cause}")


def run(job: Job) -> None:
    check(job.inputs["model"], job.inputs["expected"])
    (job.output / "INFRA_BLESSED").touch()
