"""Which lines a message is about. In doubt the reader asks, so `{}` is never wrong about money."""

import pytest

from domain.requests import Request
from tests.reading import asking, briefing, order, read

TEA, HOME, CLOTHES, PHONE = (
    {"mug": ("マグカップ", 2), "pot": ("ティーポット", 1), "kettle": ("電気ケトル 1.2L", 1)},
    {"mug": ("Ceramic Mug", 3), "pot": ("Teapot", 1), "cells": ("AA Battery", 4)},
    {
        "red": ("Tシャツ 赤", 1),
        "blue": ("Tシャツ 青", 1),
        "socks": ("ウール靴下 3足組", 2),
        "apples": ("青森りんご", 1),
    },
    {"phone": ("Phone", 1), "case": ("Phone Case", 1)},
)


def with_a_wish(text):
    return f"{text}\n{'Please refund.' if text.isascii() else '返金してください。'}"


def counted(lines, picked):
    """Of a line with one unit, no count is that one."""
    return {key: count or (1 if lines[key][1] == 1 else None) for key, count in picked.items()}


async def found(lines, text, known=None):
    requests = await read(text, known or briefing(order("2002", *lines.values())))
    keys = {name: key for key, (name, _) in lines.items()}
    return counted(lines, {keys[name]: count for each in requests for name, count in each.picked.items()})


@pytest.mark.parametrize(
    ("lines", "text", "picked"),
    [
        (TEA, "注文2002のマグカップが1個割れていました。その分だけ返金してください。", {"mug": 1}),
        (TEA, "ケトルが動きません", {"kettle": None}),
        (TEA, "コップのほうです", {"mug": None}),
        (TEA, "the teapot", {"pot": None}),
        (TEA, "ｹﾄﾙです", {"kettle": None}),
        (TEA, "けとるが壊れてた", {"kettle": None}),
        (TEA, "マグカプが割れた", {"mug": None}),
        (TEA, "ポットは無事でしたがカップが割れていました", {"mug": None}),
        (TEA, "カップが割れていて、ポットは大丈夫でした", {"mug": None}),
        (TEA, "ポットではなくマグです", {"mug": None}),
        (TEA, "マグカップ2個のうち1個が欠けていた", {"mug": 1}),
        (TEA, "マグを2個買いました。ひとつ割れていました", {"mug": 1}),
        (TEA, "マグが2つとも割れていた", {"mug": 2}),
        (TEA, "マグとポット、両方割れていました", {"mug": None, "pot": None}),
        (TEA, "11月28日に届いた1500円のマグ", {"mug": None}),
        (TEA, "全部返品します", {"mug": 2, "pot": 1, "kettle": 1}),
        (TEA, "ケトル以外は全部割れていた", {"mug": 2, "pot": 1}),
        (TEA, "1個割れていました", {}),
        (HOME, "one of the mugs is cracked", {"mug": 1}),
        (HOME, "all the batteries are dead", {"cells": 4}),
        (HOME, "The teapot is fine but the mug is chipped", {"mug": None}),
        (HOME, "The mug is chipped, the teapot is fine", {"mug": None}),
        (HOME, "The mug snapped. Teapot's great. Can I get a refund for the mug?", {"mug": None}),
        (HOME, "I ordered a mug and a teapot. The teapot is cracked.", {"pot": None}),
        (HOME, "I got a mug and a teapot. Both are cracked.", {"mug": None, "pot": 1}),
        (HOME, "I got a mug and a teapot. One is cracked.", {}),
        (TEA, "マグとポットを買いました。マグが2つとも割れていました", {"mug": 2}),
        (TEA, "マグが割れていました。ポットもです", {"mug": None, "pot": None}),
        (TEA, "ポットはとても素敵です。マグが欠けていました", {"mug": None}),
        (HOME, "I'd like to return the teapot, I'm keeping the mugs", {"pot": None}),
        (HOME, "The mug runs small, can I get a 12 instead?", {"mug": None}),
        (HOME, "the pot leaks", {"pot": None}),
        (HOME, "the tepot leaks", {"pot": None}),
        (HOME, "the mug broke after 2 days, send a new one", {"mug": None}),
        (HOME, "the mug doesn't hold water at all", {"mug": None}),
        (HOME, "The mug broke. I tried everything.", {"mug": None}),
        (HOME, "Hi all, I want a refund", {}),
        (CLOTHES, "赤のTシャツが破れていた", {"red": None}),
        (CLOTHES, "Tシャツが破れていた", {}),
        (CLOTHES, "靴下に穴があいていた", {"socks": None}),
        (CLOTHES, "リンゴが潰れていた", {"apples": None}),
        (PHONE, "the phone case is cracked", {"case": None}),
        (PHONE, "the phone is cracked", {"phone": None}),
        (PHONE, "the phone and the case are cracked", {"phone": None, "case": None}),
    ],
)
async def test_the_lines_in_question_are_picked_with_their_quantity(lines, text, picked):
    assert await found(lines, with_a_wish(text)) == counted(lines, picked)


@pytest.mark.parametrize(
    ("lines", "text", "right"),
    [
        (TEA, "割れていました。全額返金してください", {"mug": 2, "pot": 1, "kettle": 1}),
        (HOME, "2 of the 3 mugs in order 1002 broke", {"mug": 2}),
        (HOME, "I ordered 3 mugs and one arrived broken", {"mug": 1}),
        (HOME, "The mug is cracked. I adore the teapot though", {"mug": None}),
        (HOME, "The mug is cracked. So is the teapot.", {"mug": None, "pot": None}),
        (HOME, "Two of the mugs are fine but the third is cracked", {"mug": 1}),
        (TEA, "マグカップ、1個は無事でしたが残りが割れていました", {"mug": 1}),
        (PHONE, "The phone is fine but there is a crack in the corner", {}),
    ],
)
async def test_what_is_hard_to_follow_is_picked_rightly_or_left_to_be_asked(lines, text, right):
    picked = await found(lines, with_a_wish(text))
    assert all(key in right and count in (None, counted(lines, right)[key]) for key, count in picked.items())


@pytest.mark.parametrize(
    ("lines", "text", "picked"),
    [
        (TEA, "ポットは無事だったのでマグだけで", {"mug": None}),
        (TEA, "マグカップ２個とポット１個", {"mug": 2, "pot": 1}),
        (HOME, "two mugs and the teapot", {"mug": 2, "pot": None}),
        (HOME, "everything", {"mug": 3, "pot": 1, "cells": 4}),
    ],
)
async def test_the_answer_to_which_items_may_name_several(lines, text, picked):
    known = asking("items", Request(intent="refund", order_id="2002"), order("2002", *lines.values()))
    assert await found(lines, text, known) == counted(lines, picked)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("焼き菓子 20個入", "20個のうち2個が割れていました。返金してください"),
        ("Glasses, set of 6", "One glass arrived broken. Refund please"),
    ],
)
async def test_pieces_inside_one_unit_are_a_part_of_its_price(name, text):
    [request] = await read(text, briefing(order("2002", name)))
    assert request.part == "unnamed"
