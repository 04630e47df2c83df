import errno

import pytest

from senti_tf.atomic import atomic_output


def test_the_file_changes_only_at_the_end_and_keeps_its_permissions(saved):
    path = saved("a.csv", "old")
    path.chmod(0o600)
    with atomic_output(path) as temporary:
        temporary.write_text("new")
        assert path.read_text() == "old"
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_failure_names_the_file_and_damages_nothing(saved, tmp_path):
    path = saved("a.csv", "old")
    with pytest.raises(OSError, match=r"a\.csv") as failure, atomic_output(path) as temporary:
        temporary.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert failure.value.filename == str(path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")
