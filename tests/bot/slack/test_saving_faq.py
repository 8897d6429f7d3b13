"""Save to FAQ, from staff's own answers."""

import pytest

from bot.sandbox.slack import STAFF
from domain.news import CustomerWrote
from storage.tables import FaqRow
from tests.shop import CUSTOMER, open_shop
from tools.actions.turns import inbox
from tools.imports.faq import load_faq

WRAPPING, ABROAD = "Do you offer gift wrapping?", "Do you ship to Canada?"


@pytest.fixture
async def shop(database_url, request):
    desk = {"language": "en", "shop_name": "Komorebi", "draft": getattr(request, "param", False)}
    async with open_shop(database_url, {"desk": desk}) as shop:
        yield shop


async def asks(shop, *texts):
    for text in texts:
        known = {
            "source": "relay",
            "refs": ("relay:1",),
            "email": CUSTOMER,
            "name": "Aoi Sato",
            "verified": True,
        }
        await inbox.receive(shop.bot.desk, CustomerWrote(id=text, text=text, **known))
        await shop.bot.idle()


async def entries(shop):
    return sorted((row.question, row.answer) for row in await shop.rows(FaqRow))


@pytest.mark.parametrize("step", [1, -1], ids=["in order", "the last first"])
async def test_each_answer_is_saved_with_its_own_question(shop, step):
    pairs = [(WRAPPING, "Wrapping is ¥300."), (ABROAD, "Sorry, not to Canada.")]
    await asks(shop, WRAPPING, ABROAD)
    for _, answer in pairs[::step]:
        await shop.fill_in("reply", reply=answer)
        await shop.fill_in("save_faq")

    assert await entries(shop) == pairs


async def test_a_question_from_while_a_person_held_it_is_paired_too(shop):
    await asks(shop, WRAPPING)
    await shop.fill_in("reply", reply="Yes, for ¥300.")
    await asks(shop, ABROAD)
    await shop.fill_in("reply", reply="I'm afraid not.")
    await shop.fill_in("save_faq")

    assert await entries(shop) == [(ABROAD, "I'm afraid not.")]


async def test_a_corrected_answer_replaces_the_entry(shop):
    await asks(shop, WRAPPING)
    await shop.fill_in("reply", reply="Yes, for ¥300.")
    await shop.fill_in("save_faq", question="Can you wrap a gift?")
    await shop.fill_in("reply", reply="Sorry, it is ¥330.")
    await shop.fill_in("save_faq")

    assert await entries(shop) == [("Can you wrap a gift?", "Sorry, it is ¥330.")]


async def test_it_opens_without_the_customers_name_and_reopens_as_it_was_saved(shop):
    await asks(shop, WRAPPING)
    await shop.fill_in("reply", reply="Dear Aoi,\nWrapping is ¥300.")
    await shop.fill_in("save_faq")
    assert await entries(shop) == [(WRAPPING, "Wrapping is ¥300.")]

    await shop.fill_in("save_faq", answer="We wrap for ¥300.")
    await shop.click("save_faq", user=STAFF)

    typed = [block["element"]["initial_value"] for block in shop.slack.modal(STAFF).inputs]
    assert [tuple(typed)] == await entries(shop) == [(WRAPPING, "We wrap for ¥300.")]


@pytest.mark.parametrize("shop", [True], indirect=True)
@pytest.mark.parametrize(
    "known", [[], [{"question": WRAPPING, "answer": "No."}]], ids=["no entry", "a wrong one"]
)
async def test_it_is_offered_after_edit(shop, known):
    if known:
        await load_faq(shop.bot.desk.db, known)
    await asks(shop, WRAPPING)
    await shop.fill_in("edit", reply="Hello Aoi Sato,\n\nYes, for ¥300.\n\nKomorebi")
    await shop.fill_in("save_faq")

    assert await entries(shop) == [(WRAPPING, "Yes, for ¥300.")]


@pytest.mark.parametrize("shop", [True], indirect=True)
async def test_correcting_a_draft_corrects_the_entry_that_it_came_from(shop):
    await load_faq(shop.bot.desk.db, [{"question": WRAPPING, "answer": "Gift wrapping costs ¥220 an item."}])
    await asks(shop, "Can I have gift wrapping?")
    await shop.fill_in("edit", reply="Gift wrapping costs ¥330 an item.")
    await shop.fill_in("save_faq")

    assert await entries(shop) == [(WRAPPING, "Gift wrapping costs ¥330 an item.")]
