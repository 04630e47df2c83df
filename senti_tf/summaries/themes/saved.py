"""Themes in a text file that a person can edit, so that a later run counts the same ones."""

import re
from collections.abc import Collection
from pathlib import Path

from senti_tf.atomic import atomic_output
from senti_tf.errors import UserError
from senti_tf.inference.predictor import Predictor
from senti_tf.summaries.themes.counting import stems_of
from senti_tf.summaries.themes.theme import OTHER, Theme

IGNORE = "ignore"
_HEADER = f"""\
# Themes for `senti-tf summarize --themes_from`. Each line is NAME: WORD|WORD|A PHRASE.
# Rename a theme before its colon. To merge two, give them one name. To drop one, delete its line,
# or move it under [{IGNORE}] so that it does not come back as a new theme.
"""


def check_new_file(path: str | Path | None, themes_from: str | Path | None) -> None:
    if path and Path(path).expanduser().is_file() and not _is_same(path, themes_from):
        raise UserError(
            f"{path} exists, and may hold your edits. Name a new file, or pass it as --themes_from "
            "too, which adds the new themes to it."
        )


def save_themes(path: str | Path, themes: list[Theme], themes_from: str | Path | None) -> None:
    """After the lines of `themes_from`, which stay as they are."""
    lines = [_text(themes_from).rstrip() if themes_from else f"{_HEADER}\n[{IGNORE}]"]
    for kind in dict.fromkeys(theme.kind for theme in themes if theme.kind != OTHER):
        lines += [f"\n[{kind}]", *(f"{t.name}: {t.topic}" for t in themes if t.kind == kind)]
    with atomic_output(path) as temporary:
        temporary.write_text("\n".join(lines) + "\n", "utf-8")


def read_themes(path: str | Path, kinds: Collection[str]) -> list[Theme]:
    """Those before any heading are of the first of `kinds`."""
    known = {kind.casefold(): kind for kind in [*kinds, OTHER, IGNORE]}
    kind, themes = next(iter(known.values())), dict[str, Theme]()
    for number, line in enumerate(map(str.strip, _text(path).split("\n")), 1):
        if not line or re.match(r"#(\W|$)", line):  # A hashtag may be a theme.
            continue
        if heading := re.fullmatch(r"\[\s*(.*?)\s*\]", line):
            if not (kind := known.get(heading[1].casefold(), "")):
                choice = ", ".join(f"[{name}]" for name in known.values())
                raise UserError(f'{path}:{number}: unknown heading "{line:.60}". Use {choice}.')
            continue
        name, _, listed = (part.strip() for part in line.rpartition(":"))
        words = [" ".join(word.split()) for word in re.split("[|,]", listed) if word.strip()]
        if not words:
            raise UserError(f'{path}:{number}: "{line:.60}" has no words. Write bags: bag|luggage.')
        name = name or words[0]
        earlier = themes.get(name.casefold(), Theme(name, (), kind, "saved"))
        merged = tuple(dict.fromkeys([*earlier.words, *words]))
        themes[name.casefold()] = earlier._replace(words=merged)
    if all(theme.kind == IGNORE for theme in themes.values()):
        raise UserError(f"{path} names no theme. Add a line such as bags: bag|luggage.")
    return list(themes.values())


def beside_saved(saved: list[Theme], found: list[Theme], model: Predictor) -> list[Theme]:
    """The saved themes, and then those of `found` that share no word with one."""
    known = set(stems_of(model, [word for theme in saved for word in theme.words]))
    names = {theme.name.casefold() for theme in saved}
    return [theme for theme in saved if theme.kind != IGNORE] + [
        theme._replace(role="new") if theme.role == "listed" else theme
        for theme in found
        if theme.name not in names and known.isdisjoint(stems_of(model, theme.words))
    ]


def _text(path: str | Path) -> str:
    try:
        text = Path(path).expanduser().read_text("utf-8-sig")
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise UserError(f"{path} is not UTF-8 text. Save it as that.")
    return text


def _is_same(path: str | Path, other: str | Path | None) -> bool:
    return bool(other and Path(path).expanduser().resolve() == Path(other).expanduser().resolve())
