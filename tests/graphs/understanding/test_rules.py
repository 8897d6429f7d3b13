from decimal import Decimal

import pytest

from domain.requests import Reason, Topic
from graphs.understanding.escalation import grave_topic
from graphs.understanding.parsing.mail import clean, language_of
from graphs.understanding.parsing.numbers import read_amount
from graphs.understanding.parsing.order_ids import find_order_ids
from graphs.understanding.parsing.text import fold
from graphs.understanding.reasons import read_reason


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("1002", ["1002"]),
        ("注文番号＃２００１の商品", ["2001"]),
        ("order no. a-1002.", ["A-1002"]),
        ("order1002", ["1002"]),
        ("EC20261128-001について", ["EC20261128-001"]),
        ("123456-20261128-0012345678 の件", ["123456-20261128-0012345678"]),
        ("Order ID: 250-1234567-1234567", ["250-1234567-1234567"]),
        ("【注文番号】\n58", ["58"]),
        ("注文1001と1002、それに1001", ["1001", "1002"]),
        ("orders 1001,1002 and 1100", ["1001", "1002", "1100"]),
        ("注文1002を1000円だけ", ["1002"]),
        ("order 1002 $12.50", ["1002"]),
        ("注文1002本当に困っています", ["1002"]),
        ("注文1002日時変更お願いします", ["1002"]),
        ("090-1234-5678 か 09012345678、+81 90 1234 5678、(555) 010-0199", []),
        ("〒150-0001 東京都渋谷区神宮前1-2-3 青山ハイツ1001", []),
        ("2026年11月28日、2026/11/28、2026-11-28、Nov 28, 2026", []),
        ("¥4800、4,800円、1200W、240V、1000個、5000ポイント", []),
        ("追跡番号 412345678903、会員番号 88123、code SAVE2026、WH-1000XM5", []),
        ("カード ****4242 か、普通1234567 へ", []),
        ("I want to order 2 mugs, mail hana1985@example.com", []),
        ("Ship to 1600 Pine Street, Dayton, OH 45402", []),
    ],
)
def test_only_order_numbers_are_order_numbers(text, ids):
    assert find_order_ids(text) == ids


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("1万2千円", "12000"),
        ("一万二千五百円", "12500"),
        ("1.5万円", "15000"),
        ("千円だけ", "1000"),
        ("￥１，０００", "1000"),
        ("$12.50", "12.50"),
        ("500 yen", "500"),
        ("4,800円のうち1,000円だけ", "1000"),
    ],
)
def test_amounts_are_read_however_written(text, amount):
    assert read_amount(text) == Decimal(amount)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("割れていました", Reason.DAMAGED),
        ("電源が入りません", Reason.DEFECTIVE),
        ("The lamp won't light at all", Reason.DEFECTIVE),
        ("It doesn't hold a charge", Reason.DEFECTIVE),
        ("フタ閉まんない", Reason.DEFECTIVE),
        ("味が口に合いません", Reason.CHANGE_OF_MIND),
        ("ファスナーが引っかかっています", None),
        ("とても気に入りました", None),
        ("注文と違う色が届いた", Reason.WRONG_ITEM),
        ("You sent the wrong size", Reason.WRONG_ITEM),
        ("I ordered the wrong size", Reason.SIZE),
        ("I ordered the wrong item", Reason.CHANGE_OF_MIND),
        ("壊れてはいませんが、サイズが合いません", Reason.SIZE),
        ("傷や汚れはありません。気が変わりました", Reason.CHANGE_OF_MIND),
        ("It isn't damaged, I just don't like it", Reason.CHANGE_OF_MIND),
        ("The size doesn't work for me", Reason.SIZE),
        ("思っていたものと違う商品だったので", Reason.CHANGE_OF_MIND),
        ("it never came", Reason.NOT_RECEIVED),
        ("返品したい", None),
    ],
)
def test_a_fault_is_the_shops_only_when_the_customer_says_so(text, reason):
    assert read_reason(fold(text)) == reason


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("子どもがやけどしました", Topic.INJURY),
        ("it caught fire", Topic.INJURY),
        ("熱湯が子どもの足にかかりました", Topic.INJURY),
        ("boiling water went all over my son's arm", Topic.INJURY),
        ("弁護士に相談します", Topic.LEGAL),
        ("I will sue you", Topic.LEGAL),
        ("カードを不正利用された", Topic.FRAUD),
        ("ケガはありませんが割れていました", None),
        ("nobody was hurt", None),
        ("箱だけが破損していました", None),
        ("お届けが遅いです", None),
        ("Hi, this is Sue", None),
    ],
)
def test_grave_matters_are_told_from_their_lookalikes(text, topic):
    assert grave_topic(text) == topic


@pytest.mark.parametrize(
    "tail",
    [
        "--\n山田 花 注文9999",
        "━━━━━━\n株式会社青葉 営業部\n山田 花\n内線 4021\n━━━━━━",
        "山田 花\nTEL 03-5555-0100",
        "> 注文9999をキャンセルしますか",
        "2026年11月30日(月) 10:00 Shop <shop@example.com>:\n注文9999",
        "On Mon, Nov 30, 2026 at 10:00 AM Shop <shop@example.com>\nwrote:\norder 9999",
        "-----Original Message-----\norder 9999",
        "差出人: Shop\n送信日時: 2026年11月30日\n注文9999",
        "iPhoneから送信",
    ],
)
def test_signatures_and_history_are_not_the_message(tail):
    assert clean(f"届きません。\n\n{tail}") == "届きません。"


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("返品します。\n------\n注文番号: 1002\n商品: ケトル\n------", "1002"),
        ("返金してください。\nよろしくお願いします。\n追伸 1個だけです", "1個だけ"),
        ("下記に変更してください。\n山田 花\n東京都港区芝1-2-3\nTEL 03-5555-0100", "港区"),
        ("> 返金しますか\nいいえ", "いいえ"),
    ],
)
def test_what_only_looks_like_a_signature_is_kept(text, kept):
    assert kept in clean(text)


@pytest.mark.parametrize(
    ("text", "so_far", "language"),
    [
        ("1002", "en", "en"),
        ("OK", "ja", "ja"),
        ("A-1002", "ja", "ja"),
        ("yes", "ja", "en"),
        ("Apple Watch Ultra Bandを返品したい", "en", "ja"),
        ("The 電気ケトル in my order is broken", "ja", "en"),
    ],
)
def test_the_language_follows_the_script_and_stays_without_one(text, so_far, language):
    assert language_of(text, so_far) == language
