from tests.benchmarks.comparison import cents, count, total
from tests.benchmarks.script import TEN_TURNS


async def test_a_conversation_takes_one_model_call_a_turn_and_under_two_cents():
    [(ours, stock)] = (await count({"ten turns": TEN_TURNS})).values()

    allowed = {"yes": 0}
    for turn, usage in zip(TEN_TURNS, ours, strict=True):
        assert usage.calls <= allowed.get(turn.intent, 1), turn.text
    assert [usage.calls for usage in stock] == [4] * 9 + [1]
    assert 0 < cents(total(ours)) < 2
