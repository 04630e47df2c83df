import asyncio

from senti_tf.server.coalescer import Coalescer


def submit_all(run, max_rows, requests):
    async def together():
        coalescer = Coalescer(run, max_rows, max_characters=10)
        waiting = [coalescer.submit({"text": list(texts)}) for texts in requests]
        return await asyncio.gather(*waiting, return_exceptions=True)

    return asyncio.run(together())


def test_waiting_requests_share_a_call_up_to_the_row_limit():
    calls = []

    def run(inputs):
        calls.append("".join(inputs["text"]))
        return {"upper": [text.upper() for text in inputs["text"]]}

    answers = submit_all(run, 4, ["a", "bc", "d", "ef", "ghi"])
    assert calls == ["abcd", "ef", "ghi"]
    assert ["".join(answer["upper"]) for answer in answers] == ["A", "BC", "D", "EF", "GHI"]


def test_a_call_holds_only_so_much_text():
    calls = []
    submit_all(
        lambda inputs: calls.append(inputs["text"]) or inputs, 9, [["a" * 11], ["b" * 9], "c", "d"]
    )
    assert calls == [["a" * 11], ["b" * 9, "c"], ["d"]]


def test_a_failed_call_fails_only_its_own_requests():
    def run(inputs):
        if "x" in inputs["text"]:
            raise RuntimeError
        return inputs

    first, second, third = submit_all(run, 2, ["a", "x", "b"])
    assert isinstance(first, RuntimeError)
    assert isinstance(second, RuntimeError)
    assert third == {"text": ["b"]}
