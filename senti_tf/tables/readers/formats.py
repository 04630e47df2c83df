"""Picks the reader for a source, by its content first and its name second."""

import logging
import re

from senti_tf.errors import UserError
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.readers import subtitles
from senti_tf.tables.readers.arrow import open_parquet
from senti_tf.tables.readers.chat import is_chat, open_chat
from senti_tf.tables.readers.decoding import TextFile
from senti_tf.tables.readers.delimited import open_delimited
from senti_tf.tables.readers.json_rows import is_json, open_json
from senti_tf.tables.readers.source import Source
from senti_tf.tables.rows import OnBadRow, Sheet

logger = logging.getLogger(__name__)

_OTHER_FORMATS = {
    rb"SQLite format 3\0": "an SQLite database, which `sqlite3 -header -csv FILE 'select * from "
    "TABLE' > rows.csv` exports",
    rb"%PDF-": "a PDF",
    rb"\x89PNG|\xff\xd8\xff": "an image",
    rb"version https://git-lfs": "a Git LFS pointer",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|(html|table)\b[^<>]*>\s*\n)": "XML or a web page",
}


def open_sheet(source: Source, options: ReadOptions, on_bad_row: OnBadRow | None = None) -> Sheet:
    def takes(*flags: str) -> None:
        """No error, since one command's flags may be for files of several formats."""
        for flag in ("encoding", "header", "records"):
            if flag not in flags and getattr(options, flag) is not None:
                logger.warning("%s: --%s does not apply to this format.", source.name, flag)

    for magic, kind in _OTHER_FORMATS.items():
        if re.match(magic, source.head):
            raise UserError(f"{source.name}: this is {kind}. Use CSV, JSON, Parquet or a workbook.")
    if source.head.startswith(b"PAR1\x15") or source.suffix == ".parquet":
        takes()
        return open_parquet(source)
    if source.head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) or source.suffix == ".xlsx":
        from senti_tf.tables.readers.workbook import open_workbook

        takes("header", "records")
        return open_workbook(source, options)
    file = TextFile(source, options.encoding, on_bad_row)
    if is_json(file):
        takes("encoding", "records")
        return open_json(file, options)
    takes("encoding", "header")
    if options.header is None and subtitles.OPENING.match(file.head):
        return subtitles.open_subtitles(file)
    if options.header is None and is_chat(file):
        return open_chat(file)
    return open_delimited(file, options)
