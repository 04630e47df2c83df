import concurrent.futures
import threading
import types
import urllib.parse

import pytest
import requests

import senti_tf
from senti_tf.inference.result import Result
from senti_tf.server import try_it
from senti_tf.text.patterns import MAX_CHARACTERS

webdriver = pytest.importorskip("selenium.webdriver")
from selenium.webdriver import Keys  # noqa: E402
from selenium.webdriver.support.wait import WebDriverWait  # noqa: E402

CSS = "css selector"
TWO_OPINIONS = "The app is great but delivery is awful"


def wait_for(browser, selector):
    return WebDriverWait(browser, 30, 0.05).until(lambda _: browser.find_elements(CSS, selector))


def paste(browser, selector, value):
    script = """const field = document.querySelector(arguments[0]);
        field.value = arguments[1];
        field.dispatchEvent(new Event("input", {bubbles: true}));"""
    browser.execute_script(script, selector, value)


def score(browser, url, text, topics=""):
    browser.get(url)
    paste(browser, "input", topics)
    paste(browser, "textarea", text)
    wait_for(browser, "section, #error:not(:empty)")
    return browser.find_elements(CSS, "section")


def texts(element, selector):
    return [found.text for found in element.find_elements(CSS, selector)]


@pytest.fixture
def gated(serving, fast_model):
    """A server that explains a text only while `gate` is set, and notes each that it begins."""
    gate, begun = threading.Event(), []

    class Gated:
        def __getattr__(self, name):
            return getattr(fast_model, name)

        def explain(self, texts, topics):
            begun.extend(texts)
            gate.wait(30)
            return fast_model.explain(texts, topics)

    with serving(Gated()) as url:
        yield types.SimpleNamespace(url=url, gate=gate, begun=begun)
        gate.set()


def test_shows_probabilities_and_words_for_each_topic(browser, url, fast_model):
    cards = score(browser, url, TWO_OPINIONS, "app, delivery, app")
    for card, topic in zip(cards, ["", "app", "delivery"], strict=True):
        expected = fast_model.predict([TWO_OPINIONS], topic)
        assert texts(card, ".label") == expected.labels
        assert texts(card, ".score") == [f"score {expected.scores[0]:+.2f}"]
        shown = [int(cell.rstrip("%")) / 100 for cell in texts(card, "tbody td")]
        assert shown == pytest.approx(expected.probabilities[0], abs=0.006)
        assert texts(card, ".words span") == TWO_OPINIONS.split()
    assert texts(browser, "dt") == ["Overall", "Toward “app”", "Toward “delivery”"]
    assert texts(browser, "dd strong") == texts(browser, ".label")
    assert browser.find_element(CSS, "dl").rect["y"] < cards[0].rect["y"]
    assert all(texts(browser, "aside .past-one, aside .contrast"))
    assert "from −1 to +1" in browser.find_element(CSS, "#scale").text
    assert browser.get_log("browser") == []  # a blocked or failed load would be logged


def test_the_members_are_described_and_weighed(browser, serving):
    model = senti_tf.load("default")
    with serving(model) as url:
        overall, toward = score(browser, url, TWO_OPINIONS, "app")
    weights = [f"weight {share:.0%}" for share in model.vote_shares.values()]
    assert texts(overall, "tbody th small")[1:] == weights
    assert texts(overall, ".vote strong") == model.members
    assert "weighted mean of 3 members' votes" in overall.text
    assert texts(overall, ".vote li")[-1].endswith("It ignores the topic.")
    assert texts(toward, "tbody th")[-1] == f"bayes\n{weights[-1]}, ignores the topic"
    votes = model.predict_members([TWO_OPINIONS], "app")["bayes"][0]
    shown = [int(cell.rstrip("%")) / 100 for cell in texts(toward, "tbody tr:last-child td")]
    assert shown == pytest.approx(votes, abs=0.006)


@pytest.mark.parametrize(
    ("words", "gap", "code", "name", "direction"),
    [
        (["这个", "应用", "很", "好用"], "", "zh", "Chinese", "ltr"),
        (["التطبيق", "رائع"], " ", "ar", "Arabic", "rtl"),
    ],
)
def test_a_text_keeps_its_spacing_language_and_direction(
    browser, serving, fast_model, monkeypatch, words, gap, code, name, direction
):
    model, text = fast_model.for_any_language(), gap.join(words)
    model.explain = lambda *_: [[(word, 0.1) for word in words]]
    monkeypatch.setattr(Result, "columns", lambda _: {"language": [code]})
    with serving(model) as url:
        (card,) = score(browser, url, text)
    shown = card.find_element(CSS, ".words")
    assert (shown.text, texts(shown, "span")) == (text, words)
    assert texts(browser, ".language") == [f"Language: {name}"]
    for element in shown, browser.find_element(CSS, "textarea"):
        assert element.get_attribute("lang") == code
        assert element.value_of_css_property("direction") == direction


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (TWO_OPINIONS, "does not mention this topic"),
        ("Αυτή η τιμή είναι απαράδεκτη", "has not learnt"),
        ("zxqv", "would be a guess"),
    ],
)
def test_a_guess_gets_a_reason_and_no_verdict(browser, url, text, reason):
    _, card = score(browser, url, text, "τιμή")
    assert reason in card.text
    assert card.find_elements(CSS, ".label, .score, table") == []


def test_an_edit_removes_the_answer_and_only_the_latest_text_gets_one(browser, gated):
    gated.gate.set()
    score(browser, gated.url, "I love it")
    gated.gate.clear()
    browser.find_element(CSS, "textarea").send_keys("!")
    assert texts(browser, "main[aria-busy=true], #status") == ["Scoring…", ""]
    WebDriverWait(browser, 30, 0.05).until(lambda _: "I love it!" in gated.begun)
    paste(browser, "textarea", "I hate it")
    gated.gate.set()
    wait_for(browser, "main[aria-busy=false] section")
    assert texts(browser, ".label, .words") == ["negative", "I hate it"]
    paste(browser, "textarea", "")
    assert texts(browser, "main[aria-busy=false], #status, #error") == [""] * 3


def test_the_page_waits_for_a_busy_server(browser, gated, monkeypatch):
    monkeypatch.setattr(try_it, "MAX_WAITING", 1)
    wait = WebDriverWait(browser, 30, 0.05)
    with concurrent.futures.ThreadPoolExecutor(1) as thread:
        thread.submit(requests.post, f"{gated.url}/try", json={"text": "first"})
        wait.until(lambda _: gated.begun)
        browser.get(gated.url)
        paste(browser, "textarea", "I love it")
        wait.until(lambda _: "busy" in browser.find_element(CSS, "#status").text)
        gated.gate.set()
    assert [label.text for label in wait_for(browser, ".label")] == ["positive"]
    assert all("503" in entry["message"] for entry in browser.get_log("browser"))


def test_a_server_that_hangs_gets_a_message_until_it_answers(browser, gated):
    assert score(browser, gated.url, "I love it") == []
    assert "has not answered yet" in browser.find_element(CSS, "#error").text
    gated.gate.set()
    assert [label.text for label in wait_for(browser, ".label")] == ["positive"]
    assert texts(browser, "#error") == [""]


def test_the_page_goes_on_after_a_restart_with_another_model(browser, serving, fast_model):
    with serving(fast_model) as url:
        score(browser, url, TWO_OPINIONS, "app")
    paste(browser, "textarea", "I hate it")
    assert "not answering" in wait_for(browser, "#error:not(:empty)")[0].text
    other = fast_model.for_any_language()
    other.follows_topics = False
    with serving(other, name="mine", port=urllib.parse.urlsplit(url).port):
        assert [label.text for label in wait_for(browser, ".label")] == ["negative"]
    assert texts(browser, "#error, #topics") == ["", ""]
    assert texts(browser, "#model")[0].startswith("mine, ")
    assert all("ERR_CONNECTION" in entry["message"] for entry in browser.get_log("browser"))


def test_word_effects_by_keyboard_and_touch_on_a_phone(browser, emulate, url, fast_model):
    emulate(360)
    card, _ = score(browser, url, TWO_OPINIONS, "delivery")
    effects = dict(fast_model.explain([TWO_OPINIONS])[0])

    def reads(word):
        shown = card.find_element(CSS, ".effect").text
        return word in shown and shown.endswith(f"{effects[word]:+.2f}") and "Effect" in shown

    browser.find_element(CSS, "button").send_keys(Keys.TAB)
    webdriver.ActionChains(browser).send_keys(Keys.RIGHT * 3).perform()
    assert reads("great")

    box = card.find_elements(CSS, ".words span")[-1].rect
    top = box["y"] - browser.execute_script("return scrollY")
    for kind, points in ("touchStart", [{"x": box["x"] + 9, "y": top + 9}]), ("touchEnd", []):
        touch = {"type": kind, "touchPoints": points}
        browser.execute_cdp_cmd("Input.dispatchTouchEvent", touch)
    WebDriverWait(browser, 30, 0.05).until(lambda _: reads("awful"))

    assert browser.execute_script("return document.documentElement.scrollWidth") == 360
    headings = browser.find_elements(CSS, "th, .label, .score, dd")
    assert max(heading.rect["height"] for heading in headings) < 30  # one line


def test_a_text_is_read_up_to_the_models_limit(browser, url):
    text = "We sat. " * (MAX_CHARACTERS // 8 - 1) + "Dreadful"
    (card,) = score(browser, url, text)
    assert "Dreadful" in texts(card, ".effect")[0]
    assert browser.find_elements(CSS, ".caution") == []
    paste(browser, "textarea", text + " food")
    assert "the first 10,000 characters" in wait_for(browser, ".caution")[0].text


def test_markup_stays_text(browser, url):
    markup = "<script>document.title='x'</script> <b>bold</b>"
    overall, card = score(browser, url, markup, markup)
    assert markup in texts(card, "h2")[0]
    assert texts(overall, ".words") == [markup]
    assert browser.find_elements(CSS, "body script, body b") == []


def test_a_refusal_is_shown(browser, url):
    assert score(browser, url, "hello", "a,b,c,d,e,f") == []
    assert "5 topics" in browser.find_element(CSS, "#error").text


@pytest.mark.parametrize(
    "body", [{}, {"text": "a", "topics": ["a" * 201]}, {"text": "a", "topics": "b"}]
)
def test_the_page_endpoint_refuses_bad_bodies(url, body):
    assert requests.post(f"{url}/try", json=body).status_code == 400
