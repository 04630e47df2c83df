import itertools

from senti_tf.text.sameness import repeat_key
from senti_tf.tuning import comparison, rehearsal

OWN = ["Bonds slid overnight", "?"]


def questions(with_topics, seed=1):
    return list(itertools.islice(rehearsal.questions(OWN, ["zorp"], with_topics, seed), 300))


def test_topics_are_mentioned_and_the_users_texts_always_have_one():
    made = questions(with_topics=True)
    assert all(topic in text and "[" not in text for text, topic in made)
    assert {topic for text, topic in made if text in OWN} == {"Bonds", "slid", "overnight"}
    assert made == questions(with_topics=True) != questions(with_topics=True, seed=2)


def test_without_topics_the_users_texts_are_not_rehearsed():
    assert not [text for text, topic in questions(with_topics=False) if topic or text in OWN]


def test_skill_is_not_judged_on_rehearsed_sentences():
    rehearsed = map(repeat_key, rehearsal.SENTENCES.read_text("utf-8").splitlines())
    judged = (row.split("\t")[2] for row in comparison.SKILLS.read_text("utf-8").splitlines())
    assert not set(rehearsed) & set(map(repeat_key, judged))
