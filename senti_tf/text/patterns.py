"""What counts as a URL, an emoticon or a token. RE2 runs these, so time is linear in the text."""

MAX_CHARACTERS = 10_000
MAX_TOPIC_CHARACTERS = 200

URL = (
    r"(?:[Hh][Tt][Tt][Pp][Ss]?://|\bwww\.|\b[a-z0-9.]+\.(?:com|org|net|ly|co|be)/)"
    r"""(?:\S*[^\s.,!?;:)'"])?"""
)
# The emoticon labeller runs this and EMOTICON in Python's `re`, which is linear only with a bound.
# In RE2 the bound would multiply the automaton's states.
BOUNDED_URL = URL.replace("[a-z0-9.]+", "[a-z0-9.]{1,40}")
EMOTICON = "|".join(
    [
        r">?[:;=]['^-]?(?:[)(]+|[\]\[|/\\*]|[DPpOoS]+\b)",
        r"\B[()]-?[:;]\B",
        r"</?3+\b",
        r"\^_*\^|-_+-|>[_.]<|\b[Tt]_[Tt]\b|\b[oO][_.][oO]\b",
    ]
)

# Plain words are whatever lies between these. The first alternative that fits wins.
SET_APART = "|".join(
    [
        EMOTICON,
        r"\b[\w.]+@\w+(?:\.\w+)+",  # e-mail addresses
        r"@\w+",
        r"#[\pL\pN_]+",
        r"(?i:n't|'(?:s|m|d|re|ve|ll))\b",
        r"\b(?i:[odl]'[a-z]{3,}|y'all|ma'am)",
        r"\b(?:[A-Za-z]\.){2,}|\b(?:Mrs?|Ms|Dr|St|Jr|vs)\.",
        r"\b\d+(?:[.,:/]\d+)+\w*",
        r"\b\w+(?:-\w+)+\b",
        r"[.!?]+",
        r"[\x{1F1E6}-\x{1F1FF}]{2}",  # a flag
        r"[^\pL\pN\pM\s_]",
    ]
)

# Scripts that put no space between words. This is the inside of a character class.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
# RE2's `\w` and `\b` know only ASCII. So a word with any other letter is fenced off first, and the
# patterns above cannot then cut into it.
_OTHER_LETTER = rf"(?:[^\PL\x00-\x7f{UNSPACED}]|\pM)"
WORD_BEYOND_ASCII = rf"[{UNSPACED}]+|[#@]?\w*{_OTHER_LETTER}(?:\w|{_OTHER_LETTER})*"
SET_APART_IN_ANY_SCRIPT = SET_APART.replace(r"@\w+|#[\pL\pN_]+", r"[#@][\pL\pM\pN_]+")
# In Chinese and Japanese, no space comes between a link and the next word.
ASCII_URL = URL.replace(r"\S*[^\s", r"[!-~]*[^\x{80}-\x{10FFFF}\s")

# No op decodes `&#128514;`, so it becomes a word that the vocabulary lists beside that emoji.
EMOJI_NUMBER = (
    r"127[7-9]\d\d|12[89]\d{3}|9[7-9]\d\d|10[01]\d\d|11088"
    r"|(?i:x1f[3-9a][0-9a-f]{2}|x2[67][0-9a-f]{2}|x2b50)"
)
ESCAPED_EMOJI = "emoji"

# Printable and without `&`, so none of the rewrites below applies.
NORMAL_ASCII = "[ -%'-~]*"
# A rewrite that parts two tokens writes a tab, since spaces part whole chunks.
REWRITES = (
    (r"&(?:amp;)+", "&"),
    (r"&lt;", "<"),
    (r"&gt;", ">"),
    (r"[‘’‛´ʼ]|&(?:#0?39|#x27|#821[67]|apos|[lr]squo);", "'"),
    (r"[“”„]|&(?:#0?34|#822[01]|quot|[lr]dquo);", '"'),
    (r"…|&hellip;", "..."),
    # Skin tones, gender signs, joiners, variation selectors and other invisible marks.
    (
        r"\x{200D}[♀♂]|[\x{1F3FB}-\x{1F3FF}\x{FE0E}\x{FE0F}\x{20E3}\p{Cf}]"
        r"|(?i:&#(?:12799[5-9]|x1f3f[b-f]);|&#(?:8205|x200d);&#(?:979[24]|x264[02]);)",
        "",
    ),
    (f"&#({EMOJI_NUMBER});", f"\t{ESCAPED_EMOJI}\\1\t"),
    (
        r"[\x00-\x1f\x7f-\x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}-\x{202f}\x{205f}\x{3000}]|&(?:nbsp|#\d+|#x\w+|[mn]dash);",
        "\t",
    ),
)

# Where Unicode keeps styled forms of the ASCII letters, as ranges.
STYLED_BLOCKS = (
    *((0x0260, 0x02A0), (0x1D00, 0x1D23), (0xA730, 0xA7B0)),  # small capitals
    *((0x2102, 0x2135), (0x1D400, 0x1D800)),  # bold, italic, script and the like
    *((0x24B6, 0x24EA), (0x1F130, 0x1F18A)),  # in circles and squares
    *((0xFB00, 0xFB07), (0xFF01, 0xFF5F)),  # ligatures; full width
)
