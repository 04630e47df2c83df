"""When two texts count as the same one."""

import html
import unicodedata

import regex

_RETWEET_LINK_OR_HANDLE = r"^rt\b|https?://[!-~]+|@[a-z0-9_]+"
# Signs that are part of a number or a face change what a text says, as emoji do.
_TELLING_SIGNS = (
    r"(?<![\p{L}\p{N}])[-+](?=[\p{Sc}.]?\d)|(?<=\d)[.,/](?=\d)|[:;=]['^-]?[()\[\]/|]|\(:"
)
_UNTELLING = r"[\p{P}\p{Z}\p{Cc}\p{Cf}\p{Variation_Selector}]"
_IGNORED = regex.compile(f"{_RETWEET_LINK_OR_HANDLE}|(?:{_TELLING_SIGNS})(*SKIP)(*F)|{_UNTELLING}")


def repeat_key(text: str) -> str:
    """Equal for texts that differ only in case, punctuation, links, handles or a retweet mark."""
    return _IGNORED.sub("", unicodedata.normalize("NFKC", html.unescape(text)).casefold()) or text
