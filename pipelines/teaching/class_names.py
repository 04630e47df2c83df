"""What the classes of a ready-made classifier mean, in the names that training uses."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from senti_tf.errors import UserError
from senti_tf.tables import labels

_NO_MEANING = re.compile(r"(?:label|class)?[ _]?-?\d+")
_DEGREE = re.compile(r"^(?:very|slightly|somewhat)[ _](?=negative$|positive$)")


def meanings(
    teacher: str, names: Sequence[str], given: str | Mapping[str, str] | None
) -> list[str]:
    """The class for each of the teacher's `names`. Several may share one, as 1 and 2 stars do."""
    spellings, mapping = [labels.normalise(name) for name in names], labels.parse_mapping(given)
    if given != labels.STARS and (strays := sorted(mapping.keys() - {*spellings})):
        raise UserError(
            f'--labels: {teacher} has no class "{strays[0]}". Its classes are {", ".join(names)}.'
        )
    if len(names) == 5 and all(name.endswith((" star", " stars")) for name in spellings):
        mapping = labels.parse_mapping(labels.STARS) | mapping
    if unclear := [n for n in spellings if n not in mapping and _NO_MEANING.fullmatch(n)]:
        example = ",".join(f"{name}:CLASS" for name in names[:5])
        raise UserError(
            f'{teacher} calls a class "{names[spellings.index(unclear[0])]}", which says nothing '
            f"of its meaning. Look that up in its model card, and pass --labels={example}. If it "
            "is a bare encoder, give it labelled files to learn from with --fine_tune."
        )
    plain = [name if name in mapping else _DEGREE.sub("", name) for name in spellings]
    found = labels.class_names(Counter(plain), mapping)
    classes = [found[name] or name for name in plain]
    if len({*classes} - {labels.SKIP}) < 2:
        raise UserError(f"{teacher} is left with under two classes. Check --teacher and --labels.")
    return classes
