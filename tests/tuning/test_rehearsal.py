import itertools
import re

from senti_tf.text.sameness import repeat_key
from senti_tf.tuning import comparison, rehearsal

OWN = ["Bonds slid overnight", "?"]


def read(texts):
    return [re.findall(r"\w+|\S", text) for text in texts], ["en"] * len(texts)


def questions(with_topics, seed=1, words=None):
    endless = rehearsal.questions(OWN, words or {"en": ["zorp"]}, read, with_topics, seed)
    return list(itertools.islice(endless, 300))


def test_topics_are_mentioned_and_the_users_texts_always_have_one():
    made = questions(with_topics=True)
    assert all(topic in text and "[" not in text for text, topic in made)
    assert {topic for text, topic in made if text in OWN} == {"Bonds", "slid", "overnight"}
    assert made == questions(with_topics=True) != questions(with_topics=True, seed=2)


def test_without_topics_the_users_texts_are_not_rehearsed():
    assert not [text for text, topic in questions(with_topics=False) if topic or text in OWN]


def test_it_rehearses_the_models_own_languages_each_with_its_own_words():
    texts = [text for text, _ in questions(False, words={"en": ["zorp"], "ru": ["зорп"]})]
    russian = [text for text in texts if re.search("[а-я]", text)]
    assert 0.3 < len(russian) / len(texts) < 0.6
    assert any("зорп" in text for text in russian)
    assert not any("zorp" in text for text in russian)
    assert not any(re.search("[а-яñäの]", text) for text, _ in questions(False))


def test_skill_is_not_judged_on_rehearsed_sentences():
    lines = rehearsal.SENTENCES.read_text("utf-8").splitlines()
    rehearsed = {repeat_key(line.split("\t")[1]) for line in lines}
    assert not rehearsed & {repeat_key(row.text) for row in comparison.skill_rows()}
