import pytest

from graphs.understanding.parsing.mail import clean, language_of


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
        ("送り先の変更です。\n〒530-0001 大阪市北区梅田2-4-9\n山田 太郎\n06-1234-5678", "山田 太郎"),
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
