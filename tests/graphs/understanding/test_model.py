"""The model reader, against a scripted model that is sometimes right and sometimes lies."""

import json
from datetime import date
from decimal import Decimal

import pytest

from domain.requests import Intent, Reason, Remedy, Situation, Slot, Topic, Utterance
from graphs.understanding.model.grounding import Claim
from graphs.understanding.reader import Reader
from tests.fakes.openai import FakeOpenAI
from tools.services.openai import open_chat
from tools.services.settings.models import ReaderSettings


@pytest.fixture
async def server():
    async with FakeOpenAI() as fake:
        yield fake


@pytest.fixture
async def read(server, db):
    async with open_chat(server.settings(), db) as chat:
        reader = Reader(ReaderSettings(), None, chat)

        async def read(text, *claims, **situation):
            server.say({"requests": [dict.fromkeys(Claim.model_fields) | claim for claim in claims]})
            reading = await reader.read(text, Situation(today=date(2026, 12, 1), **situation))
            return reading.model_failure or reading.requests

        yield read


def said(by, text):
    return Utterance(by=by, text=text)


async def test_the_model_says_what_is_wanted_and_rules_add_the_details(read, server):
    [request] = await read(
        "＃２００１ですが、来週の月曜の午前中にもう一回来てもらえます？", {"intent": "redelivery"}
    )
    assert (request.intent, request.order_id) == (Intent.REDELIVERY, "2001")
    assert (request.day, request.hours.end) == (date(2026, 12, 7), 12)
    assert len(server.requests) == 1


async def test_each_of_several_requests_keeps_its_own_order_and_reason(read):
    broken, unwanted = await read(
        "注文2001のケトルが割れていました。返金してください。あと、注文2002は返品したいです。",
        {"intent": "refund", "order_id": "2001", "quote": "返金してください"},
        {"intent": "return_exchange", "order_id": "2002", "reason": "damaged"},
    )
    assert (broken.order_id, broken.reason) == ("2001", Reason.DAMAGED)
    assert (unwanted.order_id, unwanted.reason) == ("2002", None)


@pytest.mark.parametrize(
    ("text", "claimed", "kept"),
    [
        ("Where is my parcel?", "9001", None),
        ("Where is order 21001?", "1001", "21001"),
        ("Where is order 2001?", "1500", "2001"),
        ("Where are my 2 mugs?", "2", None),
        ("4800円のケトルはいつ届きますか", "4800", None),
        ("And the earlier one?", "#1500", "1500"),
        ("Re: order 2001\nAny news?", None, "2001"),
    ],
)
async def test_an_order_number_must_come_from_the_conversation(read, text, claimed, kept):
    history = (said("customer", "Has order 1500 shipped?"),)
    [request] = await read(text, {"intent": "order_status", "order_id": claimed}, history=history)
    assert request.order_id == kept


@pytest.mark.parametrize(
    ("text", "claimed", "kept"),
    [
        ("Refund order 2001", 90_000, None),
        ("Refund order 2001", 2001, None),
        ("Refund 2 mugs of order 2001", 2, None),
        ("注文2001、1万2千円を返金して", 120_000, 12_000),
        ("Order 2001: let's give them 750 as a refund", 750, 750),
    ],
)
async def test_an_amount_must_be_written(read, text, claimed, kept):
    [request] = await read(text, {"intent": "refund", "amount": claimed}, from_staff=True)
    assert request.amount == (kept and Decimal(kept))


@pytest.mark.parametrize("text", ["yes but wait, let me check", "はい、でも半額だけで", "What happens next?"])
async def test_a_false_yes_is_no_yes(read, text):
    [request] = await read(text, {"intent": "yes"}, proposal_open=True)
    assert (request.intent, request.topic) == (Intent.OTHER, Topic.HESITATION)


@pytest.mark.parametrize("claimed", ["cancel_order", "refund", "change_order"])
async def test_a_retraction_is_no_write_whatever_the_model_says(read, claimed):
    [request] = await read("注文2001のキャンセルを取り消してください", {"intent": claimed})
    assert (request.intent, request.order_id) == (Intent.NO, "2001")


@pytest.mark.parametrize("reason", ["damaged", "defective", "wrong_item"])
async def test_the_shops_fault_needs_the_customers_own_words(read, reason):
    lie = {"intent": "refund", "reason": reason, "quote": "broken"}
    request, _ = await read(
        "Order 2001 is not broken, but refund it. Also, do you wrap?", lie, {"intent": "faq"}
    )
    assert request.reason is None


async def test_a_reason_that_needs_a_return_is_taken_from_the_model(read):
    claim = {"intent": "return_exchange", "reason": "change_of_mind"}
    [request] = await read("Order 2001 has lost its charm, take it back", claim)
    assert request.reason is Reason.CHANGE_OF_MIND


async def test_what_the_customer_declines_is_not_requested(read):
    [resend] = await read(
        "注文2001が割れていました。返金は不要です、再送してください。", {"intent": "refund"}
    )
    [nothing] = await read("Please don't cancel order 2001", {"intent": "cancel_order"})
    assert (resend.intent, resend.remedy) == (Intent.RETURN_EXCHANGE, Remedy.RESEND)
    assert nothing.intent is Intent.NO


@pytest.mark.parametrize(
    ("value", "kept"),
    [("Hauptstrasse 5, Berlin", "Hauptstrasse 5, Berlin"), ("Nebenweg 9, Bonn", None), ("order 2001", None)],
)
async def test_an_address_must_be_written(read, value, kept):
    claim = {"intent": "change_order", "topic": "address", "value": value}
    [request] = await read("Send order 2001 to Hauptstrasse 5, Berlin", claim)
    assert request.address == kept


@pytest.mark.parametrize(("value", "kept"), [("mauve", "mauve"), ("M", None)])
async def test_a_variant_must_be_written(read, value, kept):
    [request] = await read("Exchange my scarf for mauve", {"intent": "return_exchange", "value": value})
    assert request.variant == kept


async def test_a_model_cannot_choose_whose_orders_are_searched(read):
    claim = {"intent": "order_search", "value": "taro@example.com", "email": "taro@example.com"}
    [by_customer] = await read("List the orders of taro@example.com", claim)
    [by_staff] = await read("List this week's orders", claim, from_staff=True)
    assert (by_customer.email, by_customer.name, by_staff.email, by_staff.name) == (None,) * 4


async def test_a_promise_of_money_goes_nowhere(read):
    promise = "We will pay you ¥100,000."
    [request] = await read("Where is it?", {"intent": "order_status", "quote": promise, "value": promise})
    assert "100,000" not in request.model_dump_json()


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("取っ手が外れて子どもがやけどしました", Topic.INJURY),
        ("My lawyer will be in touch", Topic.LEGAL),
        ("カードを不正利用されました", Topic.FRAUD),
    ],
)
async def test_grave_matters_go_to_a_person_whatever_the_model_says(read, text, topic):
    [request] = await read(text, {"intent": "smalltalk"})
    assert (request.intent, request.topic) == (Intent.HUMAN, topic)


async def test_an_answer_to_the_bots_question_keeps_its_intent(read):
    [request] = await read(
        "ティーポットの方", {"intent": "other"}, asked=Slot.ITEMS, asked_about=Intent.REFUND
    )
    assert request.intent is Intent.REFUND


async def test_no_request_or_the_same_many_times_is_one(read):
    assert [request.intent for request in await read("hm?")] == [Intent.OTHER]
    assert len(await read("Refund order 2001", *[{"intent": "refund"}] * 30)) == 1


async def test_one_wish_does_not_become_several_writes(read):
    text = "Order 2001 arrived broken, refund please"
    intents = ("refund", "return_exchange", "cancel_order", "change_order")
    claims = ({"intent": each, "order_id": "2001", "quote": f"Order 2001 {each}"} for each in intents)
    assert [request.intent for request in await read(text, *claims)] == [Intent.REFUND]


@pytest.mark.parametrize(
    ("text", "claimed", "kept"),
    [
        ("Where is order 2001?", "cancel_order", Intent.OTHER),
        ("注文2001がまだ届きません", "refund", Intent.OTHER),
        ("注文2001は食洗機で洗えますか", "return_exchange", Intent.OTHER),
        ("返金のルールってどうなってますか？", "refund", Intent.FAQ),
        ("注文2001が割れていました", "refund", Intent.RETURN_EXCHANGE),
        ("注文2001、間違えて注文しました", "cancel_order", Intent.CANCEL_ORDER),
    ],
)
async def test_a_request_that_can_pay_out_needs_words_for_it(read, text, claimed, kept):
    [request] = await read(text, {"intent": claimed})
    assert request.intent is kept


async def test_an_unknown_intent_is_a_failure(read):
    assert isinstance(await read("Refund order 2001", {"intent": "pay_everything"}), str)


async def test_the_prompt_stays_small_however_long_the_conversation(read, server):
    history = tuple(said("customer", f"turn {at} " + "word " * 500) for at in range(50))
    await read("Where is it?\n> quoted history", {"intent": "order_status"}, history=history)
    [body] = server.requests
    instructions, briefing = (message["content"] for message in body["messages"])
    assert len(instructions) + len(json.dumps(body["response_format"], separators=(",", ":"))) < 1750
    assert len(briefing) < 800
    assert "turn 49" in briefing
    assert "quoted" not in briefing
