import hypothesis
from hypothesis import strategies

from senti_tf.bulk.screening import screen
from senti_tf.data.options import ReadOptions
from senti_tf.data.source import Source
from senti_tf.data.table import open_table

GOOD = [b"1,plain", b'2,"a, ""b"""', b'3,"two\r\nlines"', "4,café".encode()]
BAD = [b"5,too,many", b'6,"never closed', b"7,\xff"]


@hypothesis.settings(derandomize=True, max_examples=60, deadline=None)
@hypothesis.given(
    strategies.lists(strategies.sampled_from(GOOD + BAD), max_size=12),
    strategies.sampled_from([b"\n", b"\r\n"]),
    strategies.sampled_from([b"", b"\xef\xbb\xbf"]),
)
def test_each_record_is_either_rejected_or_read_at_its_own_line(tmp_path_factory, rows, end, bom):
    folder = tmp_path_factory.mktemp("screening")
    (folder / "in.csv").write_bytes(bom + end.join([b"id,text", *rows]))
    with (folder / "clean.csv").open("w", encoding="utf-8", newline="") as clean:
        letters = list(screen(Source(str(folder / "in.csv")), ReadOptions(encoding="utf-8"), clean))

    starts = [2 + sum(1 + row.count(b"\n") for row in rows[:index]) for index in range(len(rows))]
    bad = [start for start, row in zip(starts, rows, strict=True) if row in BAD]
    assert [letter.line for letter in letters] == bad
    read = [line for batch in open_table(folder / "clean.csv") for line in batch.lines]
    assert read == [start for start in starts if start not in bad]
