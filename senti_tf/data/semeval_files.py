"""Which SemEval Twitter files make up each protocol, and where they are published.

The A, B and C files of one release hold the same tweets, so a protocol fixes all three tasks:

2016  the paper's: trains on releases up to 2016dev and validates on 2016devtest.
2017  the bundled models': trains on every release up to 2016test, less the tweets of the
      `validation_topics` of 2016test's task C, on which it validates.
"""

from collections.abc import Iterable

MIRROR = (
    "https://raw.githubusercontent.com/cbaziotis/datastories-semeval2017-task4/"
    "5671b64fde21e61bea49dd5403f5421607d5dc00/dataset"
)

_SUBTASKS = {"A": "A", "B": "BD", "C": "CE"}
_EARLIER_TESTS = ("2013test", "2014test", "2014sarcasm", "2015test")
_TRAIN_2016 = ("2016train", "2016dev")
_TRAIN_2016_A = ("2013train", "2013dev", "2015train", *_TRAIN_2016)
_ALL_2016 = (*_TRAIN_2016, "2016devtest", "2016test")
_HELD_OUT_2016 = {"validation": ("2016devtest",), "test": ("2016test",)}
_HELD_OUT_2017 = {"validation": ("2016test",), "test": ("2017test",)}

# protocol -> task -> split -> releases
PROTOCOLS: dict[str, dict[str, dict[str, tuple[str, ...]]]] = {
    "2016": {
        "A": {
            "train": _TRAIN_2016_A,
            **_HELD_OUT_2016,
            "test2013": ("2013test",),
            "test2014": ("2014test",),
            "sarcasm2014": ("2014sarcasm",),
            "test2015": ("2015test",),
        },
        "B": {"train": _TRAIN_2016, **_HELD_OUT_2016},
        "C": {"train": _TRAIN_2016, **_HELD_OUT_2016},
    },
    "2017": {
        "A": {
            "train": (*_TRAIN_2016_A, *_EARLIER_TESTS, "2016devtest", "2016test"),
            **_HELD_OUT_2017,
        },
        "B": {"train": ("2015train", "2015test", *_ALL_2016), **_HELD_OUT_2017},
        "C": {"train": _ALL_2016, **_HELD_OUT_2017},
    },
}


def file_name(task: str, release: str) -> str:
    """For example ("B", "2016train") -> "twitter-2016train-BD.tsv"."""
    if release == "2017test":
        return f"SemEval2017-task4-test.subtask-{_SUBTASKS[task]}.english.txt"
    return f"twitter-{release}-{_SUBTASKS[task]}.tsv"


def file_names(protocol: str, task: str, split: str) -> list[str]:
    """Under 2017, 2016test is in both train and validation: `validation_topics` divides it."""
    return [file_name(task, release) for release in PROTOCOLS[protocol][task][split]]


def mirror_path(task: str, release: str) -> str:
    """The file's place below MIRROR."""
    folder = "gold" if release == "2017test" else "downloaded"
    return f"Subtask_{_SUBTASKS[task]}/{folder}/{file_name(task, release)}"


def validation_topics(topics: Iterable[str]) -> set[str]:
    """Every fifth of 2016test's 100 task C topics. Their tweets validate the 2017 protocol."""
    return set(sorted(set(topics))[::5])
