from pathlib import Path

import pytest

import senti_tf


@pytest.fixture(scope="session")
def fast_model():
    return senti_tf.load("fast")


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real corpora are not beside this checkout")
    return folder
