import functools
import http.server
import importlib
import os
import threading
import zipfile

import numpy as np
import pytest
import tensorflow_datasets as tfds

from senti_tf.data import semeval_files
from senti_tf.data.tfds_semeval import FOLDER_VARIABLE, SemevalC
from senti_tf.datasets.labelled import open_labelled
from senti_tf.datasets.tfds_source import read_tfds
from senti_tf.errors import UserError

RELEASES = sorted(
    {
        (task, release)
        for tasks in semeval_files.PROTOCOLS.values()
        for task, splits in tasks.items()
        for releases in splits.values()
        for release in releases
    }
)
RATINGS = [-2, -1, 0, 1, 2, 2]
SIGNS = ["negative", "negative", "neutral", "positive", "positive", "positive"]


def release_text(task, release):
    """Six tweets on topic0 to topic5. As in SemEval, the tasks of a release share them."""
    first_id = 10**17 + 10 * sorted({name for _, name in RELEASES}).index(release)
    lines = []
    for i, (rating, sign) in enumerate(zip(RATINGS, SIGNS, strict=True)):
        if (task, sign) == ("B", "neutral") and not release.startswith("2015"):
            continue
        cells = {"A": [sign], "B": [f"topic{i}", sign], "C": [f"topic{i}", str(rating)]}[task]
        text = f'{release} tweet on topic{i}\\u002c with a 5" nail'
        lines.append("\t".join([str(first_id + i), *cells, text]) + "\n")
    return "".join(lines)


def write_releases(root, place):
    for release in RELEASES:
        path = root / place(*release)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(release_text(*release))


def tweets(spec):
    return [tuple(row["text"].split(",")[0].split(" tweet on ")) for row in read_tfds(spec)]


@pytest.fixture(autouse=True)
def mirror(tmp_path, monkeypatch):
    """A folder served on loopback, in place of every source that the tests download from."""
    root = tmp_path / "mirror"
    root.mkdir()
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=root)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}"
        module = "tensorflow_datasets.datasets.sentiment140.sentiment140_dataset_builder"
        monkeypatch.setattr(importlib.import_module(module), "_DOWNLOAD_URL", f"{url}/s140.zip")
        monkeypatch.setattr(semeval_files, "MIRROR", url)
        monkeypatch.setattr(tfds.core.utils.gcs_utils, "_is_gcs_disabled", True)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(tfds.core.constants, "DATA_DIR", str(tmp_path / "tfds"))
        monkeypatch.delenv(FOLDER_VARIABLE, raising=False)
        yield root
        server.shutdown()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    write_releases(tmp_path / "semeval", semeval_files.file_name)
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "semeval"))
    return tmp_path / "semeval"


def test_rows_come_in_order_as_the_file_reader_gives_them(folder, capsys):
    expected = open_labelled(folder / "twitter-2016test-CE.tsv")
    assert [row[:3] for row in open_labelled("tfds:semeval_c/test")] == [e[:3] for e in expected]
    rows = list(read_tfds("semeval_c/2016/test"))
    assert [(int(r["rating"]), r["label"]) for r in rows] == list(zip(RATINGS, SIGNS, strict=True))
    assert rows[0]["text"] == '2016test tweet on topic0, with a 5" nail'
    assert list(read_tfds("semeval_c/test[2:4]")) == rows[2:4]
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("task", "abc")
def test_2017_keeps_the_validation_topics_tweets_out_of_training(folder, task):
    validation = [("2016test", "topic0"), ("2016test", "topic5")]
    assert tweets(f"semeval_{task}/2017/validation") == validation
    train = tweets(f"semeval_{task}/2017/train")
    assert ("2016test", "topic1") in train
    assert not set(validation) & set(train)
    assert (("2016train", "topic2") in train) == (task != "b")  # B has no neutral rows
    assert (("2015test", "topic2") in train) == (task == "a")
    assert {release for release, _ in tweets(f"semeval_{task}/2017/test")} == {"2017test"}


def test_a_tweet_on_both_sides_leaves_training_and_stays_in_the_test(folder):
    with (folder / "twitter-2016train-A.tsv").open("a") as file:
        file.write(release_text("A", "2016test"))
    releases = {release for release, _ in tweets("semeval_a/train")}
    assert releases == {"2013train", "2013dev", "2015train", "2016train", "2016dev"}
    assert len(tweets("semeval_a/test")) == 6


def test_a_changed_file_of_the_same_size_and_date_is_read_again(folder):
    path = folder / "twitter-2016test-BD.tsv"
    assert "nail" in next(read_tfds("semeval_b/test"))["text"]
    before = path.stat()
    path.write_text(path.read_text().replace("nail", "bolt"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "bolt" in next(read_tfds("semeval_b/test"))["text"]


def test_downloads_once(mirror):
    write_releases(mirror, semeval_files.mirror_path)
    assert tweets("semeval_b/2017/test")[0] == ("2017test", "topic0")
    mirror.rename(mirror.with_name("gone"))
    assert len(tweets("semeval_b/2017/test")) == 5


def test_a_clone_of_the_mirror_works_as_the_folder_of_a_plain_builder(tmp_path):
    write_releases(tmp_path / "clone/dataset", semeval_files.mirror_path)
    builder = SemevalC(folder=tmp_path / "clone", config="2016")
    builder.download_and_prepare()
    assert builder.info.splits["train"].num_examples == 12


def test_a_failed_download_names_the_way_round():
    with pytest.raises(UserError, match=f"download failed.*{FOLDER_VARIABLE}"):
        next(read_tfds("semeval_a/train"))


def test_a_missing_file_and_a_bad_label_are_named(folder):
    (folder / "twitter-2016dev-BD.tsv").unlink()
    with pytest.raises(UserError, match=r"twitter-2016dev-BD\.tsv is missing"):
        next(read_tfds("semeval_b/train"))
    path = folder / "twitter-2016dev-A.tsv"
    path.write_text(path.read_text().replace("neutral", "nuetral"))
    with pytest.raises(UserError, match=r'2016dev-A\.tsv:3: unknown label "nuetral"'):
        next(read_tfds("semeval_a/train"))


def test_sentiment140_by_name(mirror):
    rows = '"0","1","d","NO_QUERY","ann","lost my keys"\n"4","2","d","NO_QUERY","bo","café time"\n'
    with zipfile.ZipFile(mirror / "s140.zip", "w") as archive:
        archive.writestr("training.1600000.processed.noemoticon.csv", rows.encode("latin-1"))
        archive.writestr("testdata.manual.2009.06.14.csv", rows)
    examples = sorted(example[:3] for example in open_labelled("tfds:sentiment140/train"))
    assert examples == [("café time", "", "positive"), ("lost my keys", "", "negative")]


def test_any_prepared_set_with_class_names_and_unlabelled_rows():
    features = {
        "sentence": tfds.features.Text(),
        "label": tfds.features.ClassLabel(names=["neg", "pos"]),
        "weight": tfds.features.Scalar(np.float64),
        "spans": tfds.features.Sequence(tfds.features.Text()),
    }
    rows = [
        (i, {"sentence": f"s{i}", "label": i - 1, "weight": i / 2, "spans": ["a"] * i})
        for i in range(3)
    ]
    tfds.dataset_builders.store_as_tfds_dataset(
        "my_reviews", "1.0.0", tfds.features.FeaturesDict(features), {"train": rows}
    )
    found = sorted(
        (row["text"], row["label"], row["weight"]) for row in read_tfds("my_reviews/train")
    )
    assert found == [("s0", "", "0.0"), ("s1", "neg", "0.5"), ("s2", "pos", "1.0")]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("semeval_a", "no split is named"),
        ("semeval_a/2017", "is a config"),
        ("semeval_c/dev", "Use one of train, validation, test"),
        ("semeval_a/2019/train", "2019 not found"),
        ("sentiment14/train", "Did you mean sentiment140"),
    ],
)
def test_bad_names(folder, spec, message):
    with pytest.raises(UserError, match=message):
        next(read_tfds(spec))


def test_a_set_without_text_is_refused():
    features = tfds.features.FeaturesDict({"size": tfds.features.Scalar(np.int32)})
    tfds.dataset_builders.store_as_tfds_dataset(
        "sizes", "1.0.0", features, {"train": [(0, {"size": 1})]}
    )
    with pytest.raises(UserError, match="no text feature"):
        next(read_tfds("sizes/train"))


def test_real_task_b_has_the_published_sizes(shared_data):
    builder = tfds.builder("semeval_b/2016", folder=shared_data / "semeval")
    builder.download_and_prepare()
    assert builder.info.splits["test"].num_examples == 10_551
