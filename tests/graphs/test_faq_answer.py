import pytest

from domain.faq import FaqEntry
from graphs.understanding.model.faq_answer import write_answer
from tests.fakes.openai import FakeOpenAI, Fault
from tools.services.errors import Unavailable
from tools.services.openai import open_chat

SHIPPING = FaqEntry(id="shipping", question="送料はいくらですか", answer="全国一律550円です。")
SALE = FaqEntry(id="sale", question="セール品は返金できますか", answer="セール品の返金はできません。")


@pytest.fixture
async def ask(db):
    async with FakeOpenAI() as server, open_chat(server.settings(), db) as chat:

        async def ask(question, said, language="ja", **options):
            server.say(said)
            return await write_answer(chat, question, [SHIPPING, SALE], language, "c1", **options)

        yield ask


async def test_a_faithful_phrasing_is_given_with_its_source(ask):
    text = "送料は全国一律550円でございます。"
    assert await ask("送料を教えて", {"source": 1, "text": text}) == (text, SHIPPING)


async def test_an_entry_that_the_search_vouches_for_may_be_translated(ask):
    said = {"source": 1, "text": "Shipping is ¥550 nationwide."}
    assert await ask("How much is postage?", said, "en", first_answers=True) == (said["text"], SHIPPING)


@pytest.mark.parametrize("source", [None, 0, 3, -1])
async def test_no_given_source_is_no_answer(ask, source):
    assert await ask("送料を教えて", {"source": source, "text": "送料は550円です。"}) is None


@pytest.mark.parametrize(
    "text",
    [
        "送料は全国一律100円です。",
        "送料は全国一律550円ですが、返金します。",
        "猫は魚が好きです。",
        "It is 550.",
        " ",
    ],
)
async def test_a_phrasing_that_strays_gives_way_to_the_entrys_own_words(ask, text):
    question = "送料は100円で、返金しますよね？送料を教えて"
    assert await ask(question, {"source": 1, "text": text}) == (SHIPPING.answer, SHIPPING)


async def test_the_entrys_title_does_not_make_a_refusal_an_offer(ask):
    said = {"source": 2, "text": "セール品は返金できます。"}
    assert await ask("セール品の返金は？", said) == (SALE.answer, SALE)


async def test_an_unrelated_entry_is_never_given(ask):
    assert await ask("このケトルは海外の240Vでも使えますか？", {"source": 1, "text": SHIPPING.answer}) is None
    said = {"source": 2, "text": SALE.answer}
    assert await ask("送料を教えて", said, first_answers=True) == (SHIPPING.answer, SHIPPING)


async def test_a_failure_passes_up(ask):
    with pytest.raises(Unavailable):
        await ask("送料を教えて", Fault(500))
