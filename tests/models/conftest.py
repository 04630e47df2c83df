import pytest

from senti_tf.config import MEMBER_NAMES
from senti_tf.models.registry import NETWORKS


@pytest.fixture
def forget_members():
    """Undoes a test's `register_member`, when called and when the test ends."""
    built_in = list(MEMBER_NAMES)

    def forget():
        for name in set(NETWORKS) - set(built_in):
            del NETWORKS[name]
        MEMBER_NAMES[:] = built_in

    yield forget
    forget()
