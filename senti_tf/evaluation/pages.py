"""Writes a report as one HTML file that loads nothing and runs nothing."""

from pathlib import Path
from typing import Any

import jinja2

from senti_tf.data.atomic import atomic_output

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("senti_tf.evaluation"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def write_page(template: str, path: str | Path, **values: Any) -> None:
    with atomic_output(path) as temporary:
        page = _TEMPLATES.get_template(template).render(values)
        temporary.write_text(page, "utf-8", errors="replace")
