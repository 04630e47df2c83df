import pytest

pytest.importorskip("apache_beam")
