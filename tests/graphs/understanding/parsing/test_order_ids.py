import pytest

from graphs.understanding.parsing.order_ids import find_order_ids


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
    ("text", "ids"),
    [
        ("Where has order 5550123 got to?", ["W5550123"]),
        ("It's Dana Reyes, 60614.", []),
        ("w5550123 and W5550999", ["W5550123", "W5550999"]),
        ("order 60614", ["60614"]),
    ],
)
def test_the_writers_real_numbers_say_what_one_looks_like(text, ids):
    assert find_order_ids(text, ["W5550123"]) == ids
