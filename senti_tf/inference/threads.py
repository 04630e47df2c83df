"""How many threads a model works on."""

import contextlib
import math
import os
from collections.abc import Iterator
from pathlib import Path

from senti_tf.errors import UserError

VARIABLE = "SENTI_TF_THREADS"


def thread_count(asked: int | None) -> int:
    """What the caller asks for, else what the environment does, else one for each CPU."""
    place, count = ("threads", asked) if asked is not None else (VARIABLE, os.environ.get(VARIABLE))
    if count in (None, ""):
        return cpu_limit()
    if not str(count).isdecimal() or int(str(count)) < 1:
        raise UserError(f"{place} is {count!r}. Give 1 or more, or leave it out to use every CPU.")
    return int(str(count))


def cpu_limit(root: Path = Path("/")) -> int:
    """The CPUs that it may run on or, if less, its control group's quota, as in a container."""
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cpus or 1, *(math.ceil(quota) for quota in _quotas(root))])


def _quotas(root: Path) -> Iterator[float]:
    """A limit on any group above the process's own binds it too."""
    memberships = root / "proc/self/cgroup"
    for line in memberships.read_text().splitlines() if memberships.exists() else []:
        _, controllers, group = line.split(":", 2)
        if not controllers:  # cgroup v2
            files = ["cpu.max"]
        elif "cpu" in controllers.split(","):
            files = ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
        else:
            continue
        own = Path(group.lstrip("/"))
        for level in (own, *own.parents):
            folder = root / "sys/fs/cgroup" / controllers / level
            with contextlib.suppress(OSError):  # a container sees only some of the levels
                quota, period = " ".join((folder / name).read_text() for name in files).split()
                if quota not in ("max", "-1"):
                    yield int(quota) / int(period)
