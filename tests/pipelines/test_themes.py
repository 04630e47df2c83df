import numpy as np
import pandas as pd

from pipelines import example_posts
from pipelines.themes import alarms
from pipelines.themes.__main__ import c_tf_idf
from pipelines.themes.recount import Recount


def test_the_baseline_weighs_a_word_by_its_class_and_its_rarity():
    """Of the five words a class has on average: late 2 ln 3.5, bus 2 ln 2.25, the ln 2.67."""
    texts = pd.Series(["late bus the bus late", "the bus the bus good"])
    assert c_tf_idf(texts, np.array(["negative", "positive"]), [])[:3] == ["late", "bus", "the"]
    assert c_tf_idf(texts, np.array(["negative", "positive"]), ["late"])[0] == "bus"


def test_a_recount_agrees_with_the_models_own_labels_and_not_with_their_opposites(fast_model):
    rows = pd.DataFrame(example_posts.posts(), columns=["date", "brand", "text"])[::3]
    rows = rows.assign(date=pd.to_datetime(rows.date), label=fast_model.predict(rows.text).labels)
    opposite = rows.replace({"label": {"negative": "positive", "positive": "negative"}})
    for labelled, is_right in [(rows, True), (opposite, False)]:
        recount = Recount(labelled, fast_model, {"by": "brand"})
        claims = [c for c in recount.summary.claims if c.kind in ("group", "theme") and c.direction]
        assert {next(recount.points_right(claim)) for claim in claims} == {is_right}
        assert (max(map(abs, recount.theme_errors().values())) < 0.02) == is_right


def test_shuffles_raise_an_alarm_only_where_the_days_really_differ(fast_model):
    texts = [f"{verdict} on trip {n}" for verdict in ("Awful", "Lovely") for n in range(300)]
    posts = pd.DataFrame({"text": texts, "group": "all", "first": 0, "last": 13})
    assert alarms.alarm_rate(posts, fast_model, shuffles=3) == 0
    posts.loc[:299, "first"] = 7
    assert alarms.alarm_rate(posts, fast_model, shuffles=3) == 1
