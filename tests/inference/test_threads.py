import os

import psutil
import pytest

import senti_tf
from senti_tf.inference.threads import cpu_limit, thread_count

V1 = "sys/fs/cgroup/cpu,cpuacct"


@pytest.mark.parametrize(
    ("membership", "files", "cpus"),
    [
        ("0::/", {"sys/fs/cgroup/cpu.max": "250000 100000\n"}, 3),
        ("0::/", {"sys/fs/cgroup/cpu.max": "max 100000\n"}, 64),
        ("0::/", {"sys/fs/cgroup/cpu.max": "9900000 100000\n"}, 64),
        (
            "0::/jobs/one",
            {
                "sys/fs/cgroup/jobs/cpu.max": "20000 100000\n",
                "sys/fs/cgroup/jobs/one/cpu.max": "400000 100000\n",
            },
            1,
        ),
        (
            "3:cpuset:/\n2:cpu,cpuacct:/docker/1f\n0::/",  # mounted at the container's own group
            {f"{V1}/cpu.cfs_quota_us": "200000\n", f"{V1}/cpu.cfs_period_us": "100000\n"},
            2,
        ),
        (
            "2:cpu,cpuacct:/",
            {f"{V1}/cpu.cfs_quota_us": "-1\n", f"{V1}/cpu.cfs_period_us": "100000\n"},
            64,
        ),
        ("", {}, 64),
    ],
)
def test_a_quota_limits_the_cpus(tmp_path, monkeypatch, membership, files, cpus):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    for name, content in (files | {"proc/self/cgroup": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    assert cpu_limit(tmp_path) == cpus


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_affinity_limits_the_cpus():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        assert thread_count(None) == 1
    finally:
        os.sched_setaffinity(0, allowed)


def test_the_argument_outranks_the_environment(monkeypatch):
    monkeypatch.setenv("SENTI_TF_THREADS", "5")
    assert (thread_count(None), thread_count(3)) == (5, 3)
    monkeypatch.setenv("SENTI_TF_THREADS", "all")
    with pytest.raises(senti_tf.UserError, match="SENTI_TF_THREADS is 'all'"):
        thread_count(None)


@pytest.mark.parametrize("threads", [0, -1, 1.5, True])
def test_a_thread_count_is_a_positive_integer(threads):
    with pytest.raises(senti_tf.UserError, match="1 or more"):
        senti_tf.load("fast", threads)


def test_a_model_has_the_threads_asked_for_until_it_is_deleted(fast_model):
    def threads():
        return {thread.id for thread in psutil.Process().threads()}

    before = threads()
    model = senti_tf.load("fast", threads=7)
    started = threads() - before
    assert len(started) == 7 + 1  # the intra-op pool's one thread stays idle
    del model
    assert len(started & threads()) <= 1  # the last to be joined may still be listed
