import pytest

from pipelines.teaching.spans import mention_span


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
    assert text[slice(*mention_span(text, topic))] == mention
    assert fast_model.predict([text], [topic]).topic_mentioned.tolist() == [bool(mention)]
