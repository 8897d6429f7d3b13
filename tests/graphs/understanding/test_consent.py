"""What is a yes, a no or neither, with no chat model."""

from datetime import date

import pytest

from domain.requests import Intent, Request
from tests.reading import READER, asking, briefing, intents, offering, order, read, stated

KETTLE = order("1002", "ケトル")
TEA = order("2005", ("マグカップ", 2), "ポット")
REFUND = Request(intent="refund", order_id="1002", reason="damaged", remedy="refund", picked={"ケトル": 1})
OFFER = offering(REFUND, KETTLE)


@pytest.mark.parametrize(
    "text",
    [
        "はい",
        "それでお願いします",
        "はい、大丈夫です",
        "ＯＫです！",
        "yes please",
        "ok go ahead",
        "Re: 注文1002の返金について\nはい",
    ],
)
def test_a_plain_yes_needs_no_model(text):
    assert READER.read_plain(*OFFER.for_message(text)).requests[0].intent is Intent.YES


@pytest.mark.parametrize(
    "text",
    [
        "はい",
        "それでお願いします",
        "お願いします",
        "はい、大丈夫です",
        "ＯＫです！",
        "はい、それで",
        "perfect, thanks",
        "yes please",
        "ok go ahead",
        "Hi Sam, sounds good to me. Cheers, Tom",
        "ご案内いただいた内容で進めていただければと存じます。",
        "上記の内容で承知いたしました。\nお手続きのほどよろしくお願い申し上げます。\n\n佐藤",
        "ご提示の内容にて進めてくださいますようお願い申し上げます。",
        "承知しました。そちらでお手続きをお願いできますと幸いです。",
        "はい。迅速にご対応いただき助かります。",
        "それでいいっす",
        "Yes, that would be great, thank you so much for sorting this so quickly!",
        "Yes, that's fine. Thank you!",
        "Re: 注文1002の返金について\nはい",
        "お世話になっております。山田です。\nご提案の内容で問題ございません。\nよろしくお願いいたします。\n\n"
        "株式会社青葉\n山田 花\nTEL 03-5555-0100\n\n> よろしいですか？",
        "Hi,\n\nYes please.\n\nThanks,\nHana Sato\n\nOn Tue, Dec 1, 2026 Shop <a@example.com> wrote:\nNo?",
    ],
)
async def test_a_yes_may_be_put_in_any_register(text):
    assert await intents(text, OFFER) == [Intent.YES]


@pytest.mark.parametrize(
    "text",
    [
        "yes but wait, let me check with my wife first",
        "yes, but only the mug",
        "yes if you also refund shipping",
        "yes\nbut only one",
        "Yes.\nThanks,\nonly one though",
        "はい、でも1個だけにしてください",
        "はい、3000円でお願いします",
        "はい\nマグカップのみ",
        "はい。\nよろしくお願いします。\nただし送料も込みで",
        "承知しました。検討します。",
        "大丈夫です",
        "結構です",
        "いいです",
        "cancel that",
        "お世話になっております。保留です。よろしくお願いします。",
        "1個だけです",
    ],
)
async def test_a_qualified_or_two_faced_answer_is_neither_yes_nor_no(text):
    assert {Intent.YES, Intent.NO}.isdisjoint(await intents(text, OFFER))


@pytest.mark.parametrize(
    "text",
    [
        "ありがとうございます",
        "thanks",
        "ok?",
        "はい？",
        "My wife said yes",
        "Yes, thanks for doing only the mug",
        "はい、マグだけご対応いただき助かります",
        "お願いしません",
        "はい、でも交換にしてください",
        "はい。送料も返金されますか？",
        "yes. Can you make it 3000 yen?",
        "> はい",
        "いいえ\n> はい",
        "はいそうはいつですか",
        "大丈夫です。よろしくお願いします。",
        "ご確認よろしくお願いします",
        "Yes\nThanks,\nbut email me first",
        "確認します。\nよろしくお願いします。",
    ],
)
async def test_nothing_else_is_a_yes(text):
    assert Intent.YES not in await intents(text, OFFER)


@pytest.mark.parametrize(
    ("text", "is_yes"),
    [
        ("はい", True),
        ("yes, go ahead", True),
        ("ok thanks", False),
        ("了解です", False),
        ("ご提示の内容で問題ございません", False),
    ],
)
async def test_after_a_hesitation_only_a_plain_yes_counts(text, is_yes):
    assert (await intents(text, offering(REFUND, KETTLE, hesitated=True)) == [Intent.YES]) == is_yes


@pytest.mark.parametrize(
    "text",
    [
        "no",
        "no thanks",
        "don't",
        "やめます",
        "やめます。よろしくお願いします。",
        "いえ、結構です",
        "やっぱりやめておきます。すみません",
        "やっぱりキャンセルしないで",
        "Please don't cancel my order",
        "I changed my mind, I'll keep it",
    ],
)
async def test_a_refusal_is_a_no(text):
    assert await intents(text, OFFER) == [Intent.NO]


@pytest.mark.parametrize(
    "known", [OFFER, briefing(KETTLE, agreed=OFFER.offered, memory=OFFER.memory)], ids=["offered", "agreed"]
)
@pytest.mark.parametrize(
    "text",
    [
        "never mind, I'll keep it",
        "I changed my mind about the refund",
        "I asked for a refund earlier but I've decided to keep the kettle",
        "Please disregard my cancellation request, I still want the order",
        "It's scratched but I'll keep it",
        "やっぱり返金は結構です",
        "キャンセルを取り消してください",
        "返金の申請を撤回したいです",
        "さっき返品をお願いしましたが、やっぱりこのまま使います",
        "先日お願いしたキャンセルですが、やはり購入したいので取り消していただけますか。",
    ],
)
async def test_a_retraction_is_a_no_before_the_yes_and_after(text, known):
    assert await intents(text, known) == [Intent.NO]


RESEND = Request(
    intent="return_exchange",
    order_id="2005",
    reason="damaged",
    remedy="resend",
    picked={"マグカップ": 2, "ポット": 1},
)
MUGS = RESEND.model_copy(update={"picked": {"マグカップ": 2}})
CANCEL = Request(intent="cancel_order", order_id="2005")
EXCHANGE = Request(intent="return_exchange", order_id="2005", remedy="exchange", variant="L")
REDELIVERY = Request(intent="redelivery", order_id="2005", day=date(2026, 12, 3))


@pytest.mark.parametrize(
    ("proposed", "text", "changes"),
    [
        (CANCEL, "no sorry, I meant 2006", {"order_id": "2006"}),
        (CANCEL, "2005じゃなくて2006でした", {"order_id": "2006"}),
        (RESEND, "はい、でもマグだけで", {"picked": {"マグカップ": 2}}),
        (MUGS, "Actually only one of them is cracked", {"picked": {"マグカップ": 1}}),
        (EXCHANGE, "やっぱりXLで", {"variant": "XL"}),
        (REDELIVERY, "yes but make it Friday", {"day": date(2026, 12, 4)}),
    ],
)
async def test_a_correction_amends_the_proposal_and_is_no_yes(proposed, text, changes):
    [request] = await read(text, offering(proposed, TEA, order("2006", "皿"), kind="replacement"))
    assert stated(request) == stated(proposed) | changes


async def test_an_answer_may_bring_another_request():
    assert await intents("はい。ちなみに営業時間は何時までですか？", OFFER) == ["yes", "faq"]
    [request] = await read("No, I want a replacement", OFFER)
    assert (request.remedy, request.reason) == ("resend", "damaged")


async def test_a_yes_that_names_a_remedy_counts_only_if_that_was_proposed():
    assert await intents("はい、返金してください", OFFER) == [Intent.YES]
    assert await intents("はい、返金してください", offering(MUGS, TEA, kind="replacement")) == [Intent.REFUND]


async def test_a_yes_answers_no_question():
    [request] = await read("はい", asking("reason", Request(intent="refund", order_id="1002"), KETTLE))
    assert stated(request) == {"intent": "refund", "order_id": "1002", "doubts": ("reason",)}


@pytest.mark.parametrize(
    ("text", "is_yes"),
    [
        ("はい、4,800円の返金でお願いします", True),
        ("はい、注文1002の返金をお願いします", True),
        ("はい、なるべく早めにお願いします", True),
        ("yes, refund ¥4,800 please", True),
        ("Yes please, go ahead and process that refund to my card.", True),
        ("はい、48,000円の返金でお願いします", False),
        ("はい、注文1003の返金をお願いします", False),
    ],
)
async def test_a_yes_may_repeat_the_proposals_terms_but_no_others(text, is_yes):
    assert (Intent.YES in await intents(text, OFFER)) == is_yes
