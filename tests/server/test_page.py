import pytest
import requests

webdriver = pytest.importorskip("selenium.webdriver")
from selenium.webdriver.support.wait import WebDriverWait  # noqa: E402

CSS = "css selector"


def score(browser, url, text, topics=""):
    browser.get(url)
    wait = WebDriverWait(browser, 30, 0.05)
    wait.until(lambda _: browser.find_element(CSS, "#model").text)
    browser.find_element(CSS, "textarea").send_keys(text)
    browser.find_element(CSS, "input").send_keys(topics)
    browser.find_element(CSS, "button").click()
    wait.until(lambda _: browser.find_elements(CSS, "section, #error:not(:empty)"))
    return browser.find_elements(CSS, "section")


def texts(element, selector):
    return [found.text for found in element.find_elements(CSS, selector)]


def test_shows_probabilities_members_and_words_for_each_topic(browser, url, fast_model):
    text = "The app is great but delivery is awful"
    cards = score(browser, url, text, "app, price")
    for card, topic in zip(cards, ["", "app", "price"], strict=True):
        expected = fast_model.predict([text], topic)
        assert texts(card, ".label") == expected.labels
        shown = [int(cell.rstrip("%")) / 100 for cell in texts(card, "tbody tr:first-child td")]
        assert shown == pytest.approx(expected.probabilities[0], abs=0.006)
        assert sorted(texts(card, "tbody th")[1:]) == sorted(fast_model.members)
        assert texts(card, ".words span") == text.split()
    assert ["not mention" in card.text for card in cards] == [False, False, True]
    assert browser.get_log("browser") == []  # a blocked or failed load would be logged


def test_markup_stays_text(browser, url):
    markup = "<script>document.title='x'</script> <b>bold</b>"
    _, card = score(browser, url, markup, markup)
    assert markup in texts(card, "h2")[0]
    assert texts(card, ".words") == [markup]
    assert browser.find_elements(CSS, "main script, main b") == []


def test_a_refusal_is_shown(browser, url):
    assert score(browser, url, "hello", "a,b,c,d,e,f") == []
    assert "5 topics" in browser.find_element(CSS, "#error").text


@pytest.mark.parametrize("body", [{}, {"text": "a " * 1001}, {"text": "a", "topics": "b"}])
def test_the_page_endpoint_refuses_bad_bodies(url, body):
    assert requests.post(f"{url}/try", json=body).status_code == 400
