"""Writes a report as one HTML file that loads nothing and runs nothing."""

from pathlib import Path
from typing import Any

import jinja2

from senti_tf.atomic import atomic_output
from senti_tf.errors import UserError

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("senti_tf.reports"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["file_name"] = lambda name: name if name.startswith("tfds:") else Path(name).name


def check_report_path(path: str | Path | None) -> None:
    """Called before the work. The suffix keeps a slip from replacing a file of data."""
    if path and Path(path).suffix.lower() not in (".html", ".htm"):
        raise UserError(f"{path}: a report is an HTML page. End its name in .html.")


def write_page(template: str, path: str | Path, **values: Any) -> None:
    with atomic_output(path) as temporary:
        page = _TEMPLATES.get_template(template).render(values)
        temporary.write_text(page, "utf-8", errors="replace")
