from decimal import Decimal

import pytest

from graphs.understanding.parsing.numbers import find_counts, find_shares, find_sums, pick_choice
from graphs.understanding.parsing.text import fold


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
    ],
)
def test_amounts_are_read_however_written(text, amount):
    assert find_sums(text) == [(Decimal(amount), "USD" if "$" in text else "JPY")]


@pytest.mark.parametrize(
    ("text", "shares"),
    [
        ("half", ["0.5"]),
        ("半額", ["0.5"]),
        ("10%", ["0.1"]),
        ("2割", ["0.2"]),
        ("4分の1", ["0.25"]),
        ("2割れていた", []),
        ("150%", []),
    ],
)
def test_shares_are_read_however_written(text, shares):
    assert find_shares(text) == list(map(Decimal, shares))


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("2個のうち1個が欠けていた", (1, 2)),
        ("2 of his 3 shirts", (2, 3)),
        ("ひとつ", (1, None)),
        ("the blue one broke after 2 days", (None, None)),
        ("2件とも", (None, None)),
    ],
)
def test_a_count_is_told_from_the_whole_and_from_other_numbers(text, counts):
    assert find_counts(text) == counts


@pytest.mark.parametrize(
    ("text", "choice"),
    [
        ("2", 1),
        ("２番でお願いします", 1),
        ("②", 1),
        ("三つ目", 2),
        ("最初の", 0),
        ("最後のやつ", 2),
        ("the second one", 1),
        ("number 3 please", 2),
        ("4", None),
        ("0", None),
        ("1002", None),
        ("1番と2番", None),
        ("the one from last week", None),
    ],
)
def test_a_choice_is_one_entry_of_the_list(text, choice):
    assert pick_choice(fold(text), 3) == choice
