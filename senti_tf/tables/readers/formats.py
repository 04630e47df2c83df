"""Picks the reader for a source, by its content first and its name second."""

import logging
import re

from senti_tf.errors import UserError
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.readers.arrow import open_parquet
from senti_tf.tables.readers.chat import is_chat, open_chat
from senti_tf.tables.readers.decoding import TextFile
from senti_tf.tables.readers.delimited import open_delimited
from senti_tf.tables.readers.json_rows import is_json, open_json
from senti_tf.tables.readers.source import Source
from senti_tf.tables.rows import OnBadRow, Sheet

logger = logging.getLogger(__name__)

_OTHER_FORMATS = {
    rb"\xd0\xcf\x11\xe0": "an old (.xls) or password-protected Office file",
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
            raise UserError(
                f"{source.name}: this is {kind}. Use CSV, TSV, JSON, Parquet, xlsx or plain lines."
            )
    if source.head.startswith(b"PAR1\x15") or source.suffix == ".parquet":
        takes()
        return open_parquet(source)
    if source.head.startswith(b"PK\x03\x04") or source.suffix == ".xlsx":
        from senti_tf.tables.readers.xlsx import open_xlsx

        takes("header")
        return open_xlsx(source, options)
    file = TextFile(source, options.encoding, on_bad_row)
    if is_json(file):
        takes("encoding", "records")
        return open_json(file, options)
    takes("encoding", "header")
    return (
        open_chat(file)
        if options.header is None and is_chat(file)
        else open_delimited(file, options)
    )
