"""Reads HTML tags, styled or decomposed letters and `:shortcodes:` as what they stand for."""

import functools
import itertools
import re
import unicodedata
from collections.abc import Iterator

import emoji
import tensorflow as tf

from senti_tf.text import packing, patterns, tokenizer

# Only real tags go, and only with real attributes, so `</rant>` and `a <b and c> d` stay.
_INSIDE_WORDS = (
    "a abbr b big cite code del em font i ins kbd mark small span strike strong sub sup time tt u "
    "wbr"
)
_BETWEEN_WORDS = (
    "article aside audio blockquote body br button caption center dd details div dl dt figcaption "
    "figure footer h[1-6] head header hr html iframe img input label li link main meta nav o:p ol "
    "p pre q section source summary table tbody td tfoot th thead title tr ul video"
)
_UNSEEN = r"!--[^<>]*--|!doctype[^<>]*|style\b[^<>]*>[^<]*</style|script\b[^<>]*>[^<]*</script"

_NAME = "[a-z0-9_+-]"
# A word on both sides, as in `a:b:c`, or a number inside, as in `10:100:5`, makes it no shortcode.
_SHORTCODE = rf"\B:{_NAME}+:|:[a-z+-]{_NAME}*:\B"
_STYLED_NAME = re.compile(r"(?:LATIN LETTER SMALL CAPITAL|NEGATIVE .* CAPITAL LETTER) (\w)")
_STROKES = "\u0332\u0333\u0335\u0336"  # these underline or strike out the letter before them
_PUNCTUATION = {"。": ".", "｡": ".", "、": ",", "､": ",", "،": ",", "؛": ";", "؟": "?", "।": "."}
_ARABIC_MARKS = ((0x64B, 0x653), (0x640, 0x641))  # vowels, and the stroke that stretches a word
_HALF_WIDTH_KANA = (0xFF66, 0xFFA0)
_WITH_ACCENTS = ((0xC0, 0x530), (0x1E00, 0x1F00), (0x3040, 0x3100))
_DECOMPOSED = (
    r"[A-zÂ-ưА-їぁ-ヿ][\x{300}-\x{331}\x{3099}\x{309A}]+|[\x{FF66}-\x{FF9D}][\x{FF9E}\x{FF9F}]"
)
_NOTHING_TO_READ = "(?:[ -%'-9;-~]|://)*"  # printable ASCII with no entity or shortcode
_FENCE = "\n"  # `tokenizer.normalize` leaves none


def _tag(names: str) -> str:
    return rf"/?(?:{names.replace(' ', '|')})(?:\s[^<>]*=[^<>]*)?\s*/?"


def strip_tags(texts: tf.Tensor) -> tf.Tensor:
    """Takes whole texts, since a tag may hold spaces."""
    between, inside = f"{_UNSEEN}|{_tag(_BETWEEN_WORDS)}", _tag(_INSIDE_WORDS)

    def strip() -> tf.Tensor:
        spaced = tf.strings.regex_replace(texts, f"<(?i:{between})>", "\n")
        return tf.strings.regex_replace(spaced, f"<(?i:{inside})>", "")

    # RE2 skips through one long string to each `<` much faster than it starts on every text.
    joined = tf.strings.reduce_join(texts, 0)
    without = tf.strings.regex_replace(joined, f"<(?i:{between}|{inside})>", "")
    return packing.cond_as_loop(tf.not_equal(without, joined), strip, texts)


def _between(*blocks: tuple[int, int]) -> Iterator[str]:
    return map(chr, itertools.chain(*itertools.starmap(range, blocks)))


def _composed_letters() -> dict[str, str]:
    """Some systems write é as e and an accent, and no op puts the two together."""
    apart = [unicodedata.normalize("NFD", letter) for letter in _between(*_WITH_ACCENTS)]
    apart += [kana + mark for kana in _between(_HALF_WIDTH_KANA) for mark in "\uff9e\uff9f"]
    composed = {letters: unicodedata.normalize("NFKC", letters) for letters in apart}
    return {letters: one for letters, one in composed.items() if len(letters) > len(one)}


@functools.cache
def _plain_letters() -> dict[str, str]:
    plain = dict.fromkeys([*_STROKES, *_between(*_ARABIC_MARKS)], "") | _PUNCTUATION
    plain |= {kana: unicodedata.normalize("NFKC", kana) for kana in _between(_HALF_WIDTH_KANA)}
    for styled in _between(*patterns.STYLED_BLOCKS):
        form = unicodedata.normalize("NFKC", styled)
        if named := _STYLED_NAME.fullmatch(unicodedata.name(styled, "")):
            plain[styled] = named[1].lower()
        elif form.isascii() and (len(form) == 1 or styled.isalpha()):  # which leaves ™ alone
            plain[styled] = form
    return plain


def _shortcodes() -> dict[str, str]:
    """Unicode's names for emoji, and those of GitHub and Slack."""
    symbols = {about["en"].lower(): symbol for symbol, about in emoji.EMOJI_DATA.items()}
    for symbol, about in emoji.EMOJI_DATA.items():
        symbols |= dict.fromkeys(about.get("alias", ()), symbol)
    names = [name for name in symbols if re.fullmatch(_SHORTCODE, name) and "skin_tone" not in name]
    forms = tokenizer.normalize(tf.constant([symbols[name] for name in names])).numpy()
    spaced = {name: f"\t{form.decode()}\t" for name, form in zip(names, forms, strict=True)}
    return spaced | {f":skin-tone-{tone}:": "" for tone in range(1, 7)}


@functools.cache
def table() -> tf.lookup.StaticHashTable:
    """From a styled letter or a shortcode to its plain form. An export has to track it."""
    with tf.init_scope():
        forms = _plain_letters() | _composed_letters() | _shortcodes()
        entries = tf.lookup.KeyValueTensorInitializer(list(forms), list(forms.values()))
        return tf.lookup.StaticHashTable(entries, _FENCE)


def normalize(strings: tf.Tensor) -> tf.Tensor:
    """`tokenizer.normalize`, and then the forms in `table`. Spaces stay as they are."""

    def read() -> tf.Tensor:
        pattern = f"{_DECOMPOSED}|[{''.join(_plain_letters())}]|{_SHORTCODE}"
        bare = tokenizer.normalize(strings)
        fenced = tf.strings.regex_replace(bare, pattern, f"{_FENCE}\\0{_FENCE}")
        pieces = tokenizer.split(fenced, _FENCE)
        forms = table().lookup(pieces.values)
        forms = tf.where(tf.equal(forms, _FENCE), pieces.values, forms)
        return tf.strings.unsorted_segment_join(forms, pieces.rows, tf.size(strings))

    is_plain = tf.reduce_all(tf.strings.regex_full_match(strings, _NOTHING_TO_READ), 0)
    return packing.cond_as_loop(~is_plain, read, strings)
