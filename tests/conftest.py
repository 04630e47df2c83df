import os
import shutil
from pathlib import Path

import pytest
from selenium import webdriver

import senti_tf
from senti_tf.cli.main import main
from senti_tf.environment import configure_tensorflow
from tests.word_counter import WordCounter

configure_tensorflow()


@pytest.fixture(scope="session")
def fast_model():
    return senti_tf.load("fast")


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real corpora are not beside this checkout")
    return folder


@pytest.fixture(scope="module")
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync"]
    flags += ["disable-background-networking", "disable-component-update"]
    flags += ["host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("no-sandbox")
    for flag in flags:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


@pytest.fixture
def emulate(browser):
    """`emulate(360)` makes the browser a phone of that width, until the test ends."""

    def emulate(width, media=""):
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": True}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media})

    yield emulate
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": ""})


@pytest.fixture
def saved(tmp_path):
    """Saves text or bytes under a name, and gives the path."""

    def save(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def model(monkeypatch):
    """Also what every model name loads."""
    counter = WordCounter()
    monkeypatch.setattr(senti_tf, "load", lambda name: counter)
    return counter


@pytest.fixture
def command(model, tmp_path, monkeypatch, capsys):
    """Runs senti-tf in a scratch folder that holds posts.csv: (exit code, stdout, stderr)."""
    monkeypatch.chdir(tmp_path)

    def run(name, content, *flags):
        Path("posts.csv").write_text(content, "utf-8")
        try:
            main([name, "posts.csv", *flags])
            code = 0
        except SystemExit as exit:
            code = exit.code
        return code, *capsys.readouterr()

    return run
