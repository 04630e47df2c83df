"""What the tests of both reports ask of a page in the browser."""

MARKUP = "</title></td>\"'><script>document.title='ran'</script><img src=x>{{7*7}}$^$"


def shown(browser, selector, what="innerText"):
    script = "return [...document.querySelectorAll(arguments[0])].map(e => e[arguments[1]])"
    return browser.execute_script(script, selector, what)


def open_report(browser, path, plots):
    browser.get(path.as_uri())
    assert shown(browser, "script") == []
    assert [width > 0 for width in shown(browser, "img", "naturalWidth")] == [True] * plots
    assert browser.get_log("browser") == []  # a blocked or failed load would be logged
