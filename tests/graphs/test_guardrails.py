import pytest

from graphs.understanding.guardrails import adds_nothing

SHIPPING = "全国一律550円です。8,000円以上で無料になります。2〜4営業日でお届けします。"
RETURNS = "到着後30日以内であれば返品できます。詳しくは https://shop.example/returns をご覧ください。"
POLICY = "Returns are refunded within 5 days. Sale items cannot be exchanged."
ORDER = '{"order_id": "A-1001", "status": "cancelled", "total": 4800, "ordered_at": "2026-11-28"}'


@pytest.mark.parametrize(
    ("phrasing", "source"),
    [
        ("送料は一律５５０円で、8000円以上のご注文は無料です。", SHIPPING),
        ("送料は八千円以上で無料です。", SHIPPING),
        ("Shipping is ¥550, and free from 8,000 yen. Delivery takes two to four business days.", SHIPPING),
        ("万一の際も、30日以内なら返品できます(https://shop.example/returns)。", RETURNS),
        ("Returns are refunded within five days. Feel free to ask.", POLICY),
        ("Sorry, sale items can't be exchanged.", POLICY),
        ("1. Order A-1001 (¥4,800, November 28) was cancelled.", ORDER),
        ("11月28日のご注文A-1001はキャンセル済みです。", ORDER),
    ],
)
def test_a_rephrasing_passes(phrasing, source):
    assert adds_nothing(phrasing, [source])


@pytest.mark.parametrize(
    ("phrasing", "source"),
    [
        ("送料は55円です。", SHIPPING),
        ("送料は五百円です。", SHIPPING),
        ("Shipping is $550.", SHIPPING),
        ("Shipping is fifty yen.", SHIPPING),
        ("明日お届けします。", SHIPPING),
        ("It arrives on Friday.", SHIPPING),
        ("返品の手数料は30円です。", RETURNS),
        ("30週間以内なら返品できます。", RETURNS),
        ("https://shop.example/return をご覧ください。", RETURNS),
        ("See shop.example.evil.test", RETURNS),
        ("help@shop.example へどうぞ。", RETURNS),
        ("Use the code WELCOME.", POLICY),
        ("<!channel> Returns are refunded.", POLICY),
        ("Order B-1001 was cancelled.", ORDER),
        ("Order A-1001 was cancelled on December 28.", ORDER),
    ],
)
def test_a_new_figure_date_link_or_code_fails(phrasing, source):
    assert not adds_nothing(phrasing, [source])


@pytest.mark.parametrize(
    ("phrasing", "source"),
    [
        ("送料は返金いたします。", SHIPPING),
        ("お詫びにクーポンを差し上げます。", SHIPPING),
        ("新しい商品を再送します。", RETURNS),
        ("返品の送料は無料です。", RETURNS),
        ("返品を受け付けました。", RETURNS),
        ("集荷を手配いたします。", RETURNS),
        ("I have refunded your order.", POLICY),
        ("Your return has been refunded.", POLICY),
        ("We'll refund you.", POLICY),
        ("Sale items can be exchanged.", POLICY),
        ("I've updated your address.", POLICY),
        ("Would you like a voucher?", POLICY),
        ("Order A-1001 was refunded.", ORDER),
    ],
)
def test_a_new_promise_or_a_claim_that_something_was_done_fails(phrasing, source):
    assert not adds_nothing(phrasing, [source])
