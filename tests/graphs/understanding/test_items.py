import pytest

from domain.orders import Line
from graphs.understanding.local.items import pick_choice, pick_items, read_quantity, says_all


def lines(*specs):
    return [
        Line(id=id, name=name, quantity=quantity, paid=1000, sku=sku) for id, name, quantity, sku in specs
    ]


TEA = lines(
    ("mug", "マグカップ", 2, "MG-01"),
    ("pot", "ティーポット", 1, None),
    ("kettle", "電気ケトル 1.2L", 1, None),
)
HOME = lines(
    ("mug", "Ceramic Mug", 3, None), ("pot", "Teapot", 1, "TP-220"), ("cells", "AA Battery", 4, None)
)
CLOTHES = lines(
    ("red", "Tシャツ 赤", 1, None),
    ("blue", "Tシャツ 青", 1, None),
    ("socks", "ウール靴下 3足組", 2, None),
    ("apples", "青森りんご", 1, None),
)
PHONE = lines(("phone", "Phone", 1, None), ("case", "Phone Case", 1, None))


@pytest.mark.parametrize(
    ("order", "text", "picked"),
    [
        (TEA, "注文2002のマグカップが1個割れていました。その分だけ返金してください。", {"mug": 1}),
        (TEA, "ケトルが動きません", {"kettle": None}),
        (TEA, "コップのほうです", {"mug": None}),
        (TEA, "the teapot", {"pot": None}),
        (TEA, "ポットは無事だったのでマグだけで", {"mug": None}),
        (TEA, "ｹﾄﾙです", {"kettle": None}),
        (TEA, "けとるが壊れてた", {"kettle": None}),
        (TEA, "マグカプが割れた", {"mug": None}),
        (TEA, "mg-01を返品", {"mug": None}),
        (TEA, "ポットは無事でしたがカップが割れていました", {"mug": None}),
        (TEA, "カップが割れていて、ポットは大丈夫でした", {"mug": None}),
        (TEA, "ポットではなくマグです", {"mug": None}),
        (TEA, "マグカップ2個のうち1個が欠けていた", {"mug": 1}),
        (TEA, "マグを2個買いました。ひとつ割れていました", {"mug": 1}),
        (TEA, "マグが2つとも割れていた", {"mug": 2}),
        (TEA, "マグカップ２個とポット１個", {"mug": 2, "pot": 1}),
        (TEA, "マグとポット、両方割れていました", {"mug": None, "pot": None}),
        (TEA, "11月28日に届いた1500円のマグ", {"mug": None}),
        (TEA, "全部返品します", {"mug": 2, "pot": 1, "kettle": 1}),
        (TEA, "ケトル以外は全部割れていた", {"mug": 2, "pot": 1}),
        (TEA, "割れていました。全額返金してください", {"mug": 2, "pot": 1, "kettle": 1}),
        (TEA, "注文1002を返金してください", {}),
        (TEA, "1個割れていました", {}),
        (HOME, "one of the mugs is cracked", {"mug": 1}),
        (HOME, "2 of the 3 mugs in order 1002 broke", {"mug": 2}),
        (HOME, "I ordered 3 mugs and one arrived broken", {"mug": 1}),
        (HOME, "all the batteries are dead", {"cells": 4}),
        (HOME, "two mugs and the teapot", {"mug": 2, "pot": None}),
        (HOME, "The teapot is fine but the mug is chipped", {"mug": None}),
        (HOME, "The mug is chipped, the teapot is fine", {"mug": None}),
        (HOME, "The mug snapped. Teapot's great. Can I get a refund for the mug?", {"mug": None}),
        (HOME, "I ordered a mug and a teapot. The teapot is cracked.", {"pot": None}),
        (HOME, "The mug is cracked. I adore the teapot though", {"mug": None}),
        (HOME, "The mug is cracked. So is the teapot.", {"mug": None, "pot": None}),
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
        (HOME, "everything", {"mug": 3, "pot": 1, "cells": 4}),
        (HOME, "Hi all, I want a refund", {}),
        (CLOTHES, "赤のTシャツが破れていた", {"red": None}),
        (CLOTHES, "Tシャツが破れていた", {}),
        (CLOTHES, "靴下に穴があいていた", {"socks": None}),
        (CLOTHES, "リンゴが腐っていた", {"apples": None}),
        (PHONE, "the phone case is cracked", {"case": None}),
        (PHONE, "the phone is cracked", {"phone": None}),
        (PHONE, "the phone and the case are cracked", {"phone": None, "case": None}),
    ],
)
def test_the_lines_in_question_are_picked_with_their_quantity(order, text, picked):
    assert pick_items(text, order) == picked


@pytest.mark.parametrize(
    ("text", "picked"),
    [
        ("注文1012が初期不良です。1台分の返金をお願いします。", {"camera": 1}),
        ("注文1012のカメラが1台初期不良です。1台分の返金をお願いします。", {"camera": 1}),
        ("both are broken", {"camera": 2}),
        ("one of them is broken", {"camera": 1}),
        ("refund order 1012", {}),
    ],
)
def test_a_bare_quantity_applies_to_the_only_line(text, picked):
    assert pick_items(text, lines(("camera", "カメラ", 2, None))) == picked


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
    assert pick_choice(text, 3) == choice


@pytest.mark.parametrize(
    ("text", "quantity"),
    [("2", 2), ("３個です", 3), ("ひとつ", 1), ("二", 2), ("just one", 1), ("0", None), ("わからない", None)],
)
def test_a_quantity_is_read_from_a_bare_answer(text, quantity):
    assert read_quantity(text) == quantity


def test_all_is_not_heard_in_its_denial():
    assert says_all("全部です")
    assert says_all("both of them")
    assert not says_all("全部ではありません")
    assert not says_all("not all of them")
