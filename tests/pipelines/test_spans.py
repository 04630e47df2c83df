import pytest

from pipelines.teaching.spans import is_mentioned


@pytest.mark.parametrize(
    ("text", "topic", "mention"),
    [
        ("so happy, but the App crashed", "app", "App"),
        ("a happy apple", "app", ""),
        ("loved #StarWars!", "star wars", "StarWars"),
        ("@Acme_Air's crew", "@acme air", "Acme_Air"),
        ("more 🍕 please", "🍕", "🍕"),
        ("it 's fine", "", ""),
    ],
)
def test_the_teacher_sees_a_mention_where_the_graph_does(fast_model, text, topic, mention):
    assert is_mentioned(text, topic) == bool(mention)
    assert fast_model.predict([text], [topic]).topic_mentioned.tolist() == [bool(mention)]
