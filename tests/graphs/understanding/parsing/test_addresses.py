import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from graphs.understanding.parsing.addresses import (
    Address,
    find_addresses,
    flaw,
    is_cut_short,
    new_address,
    whole_message_address,
    without_addresses,
)

TOKYO = "〒150-0001 東京都渋谷区神宮前1-2-3"
OSAKA = "〒530-0001 大阪府大阪市北区梅田2-4-9"
ROMAJI = "1-2-3 Jingumae, Shibuya-ku, Tokyo 150-0001"
LONDON = "Flat 2, 10 Mill Lane, London SW1A 2AA"
OAK = "22 Oak Avenue, Apt 4, Springfield, IL 62704"
JAPANESE = [
    TOKYO,
    f"{TOKYO} さくらハイツ101号室",
    f"{TOKYO}さくらハイツ201号室",
    f"{TOKYO}はなみずき荘201",
    f"{TOKYO} メゾンかえで 201",
    f"{TOKYO} 緑が丘コーポ A棟 102",
    f"{TOKYO}-405",
    f"{TOKYO}\nサンライズ青山 502",
    f"{TOKYO}、青山ビル5F",
    f"{TOKYO} 佐藤様方",
    f"{TOKYO} Park Axis 青山 1203",
    f"{TOKYO} 青山ビル3階 株式会社青葉 総務部",
    f"{TOKYO}(さくらハイツ201)",
    "1500001\n東京都 渋谷区 神宮前 1丁目2-3",
    "東京都千代田区丸の内1-9-1",
    "東京都千代田区三番町5番地",
    "東京都千代田区霞が関三丁目二番一号",
    "港区麻布十番2の3の4",
    "埼玉県さいたま市浦和区高砂3丁目15番1号",
    "横浜市西区みなとみらい2-2-1 ランドマークタワー20F",
    "〒604-8571 京都府京都市中京区寺町通御池上る上本能寺前町488",
    "京都市下京区四条通烏丸東入ル長刀鉾町8",
    "〒060-0001 北海道札幌市中央区北1条西2丁目",
    "札幌市白石区本通14丁目南5-1",
    "〒904-0301 沖縄県中頭郡読谷村字座喜味2901",
    "〒963-8021 福島県郡山市桜木1-2-3",
    "岩手県滝沢市鵜飼第3地割12-1",
]
ENGLISH = [
    ROMAJI,
    f"Sakura Heights 502, {ROMAJI}",
    f"Sakura Heights 502\n{ROMAJI}, Japan",
    f"Room 502, Sakura Heights, {ROMAJI}",
    f"#502 Sakura Heights, {ROMAJI}",
    f"c/o Sato, {ROMAJI}",
    f"{ROMAJI}, Sakura Heights 502",
    "1 Chome-2-3 Jingumae, Shibuya City, Tokyo 150-0001",
    "Umeda 2-4-9, Kita-ku, Osaka",
    "2-4-9-1103 Umeda, Kita-ku, Ōsaka-shi, 530-0001",
    "〒106-0032 Tokyo, Minato-ku, Roppongi 4-5-6, Maison 301",
    LONDON,
    OAK,
    OAK.lower(),
    "221B Baker Street\nLondon\nNW1 6XE",
    "350 W. 5th Ave., Suite 3300, Portland, OR 97201",
    "12 Main St. Apt. 4B, Salem, MA 01970-1234",
    "1 Infinite Loop, Cupertino, CA 95014",
    "Rose Cottage, 3 Church Close, Newcastle upon Tyne NE1 4ST",
]
FRAMES = [
    *(("", each, "") for each in JAPANESE + ENGLISH),
    *(
        (before, each, after)
        for each in JAPANESE
        for before, after in [
            ("注文1005の配送先を", "に変更してください。"),
            ("新住所は", "です。よろしくお願いします"),
            ("引っ越しました。\n", "\n090-1234-5678\nよろしくお願いします。"),
            ("送り先:「", "」でお願いします"),
            ("実家の", "へ12月5日に送ってほしいです"),
            ("住所変更\n", " TEL 03-1234-5678\n注文番号1005"),
        ]
    ),
    *(
        (before, each, after)
        for each in ENGLISH
        for before, after in [
            ("Send order 1005 to ", " please"),
            ("It is ", ". Thanks"),
            ("Hi,\nNew address:\n", "\n090-1234-5678\nThank you"),
            ("Could you ship it to ", " instead? I moved last week."),
            ("Order 1005, ", ". Moved last week."),
        ]
    ),
]


def test_an_address_is_taken_whole_and_alone():
    wrong = {
        before + address + after: found
        for before, address, after in FRAMES
        if (found := new_address(before + address + after)) != Address(" ".join(address.split()), None)
    }
    assert wrong == {}


@pytest.mark.parametrize(
    ("text", "address", "recipient"),
    [
        (f"送り先を実家に変更してください。\n{OSAKA}\n山田 太郎 宛\n06-1234-5678", OSAKA, "山田 太郎"),
        (f"{OSAKA} 山田 太郎", OSAKA, "山田 太郎"),
        (f"{OSAKA} ブリーゼ8F 鈴木宛で", f"{OSAKA} ブリーゼ8F", "鈴木"),
        (f"{OSAKA} 梅田荘201 山田太郎様宛でお願いします", f"{OSAKA} 梅田荘201", "山田太郎"),
        (f"{OSAKA} 佐藤様方 山田さくら", f"{OSAKA} 佐藤様方", "山田さくら"),
        (f"{OSAKA}の山田太郎宛に送ってください", OSAKA, "山田太郎"),
        (f"阿部 健 様\n{OSAKA}", OSAKA, "阿部 健"),
        (f"{OSAKA}に変更。宛名は母の山田 はなでお願いします", OSAKA, "山田 はな"),
        (f"受取人: 山田太郎\n住所: {OSAKA}", OSAKA, "山田太郎"),
        (f"実家宛に変更してください。{OSAKA}", OSAKA, None),
        (f"{OSAKA}宛にお願いします", OSAKA, None),
        (f"{OSAKA}\n以上です\n\n山田 花", OSAKA, None),
        (f"お世話になります。山田です。\n{OSAKA}", OSAKA, None),
        (f"{OAK}\nAttn: Mary Lee", OAK, "Mary Lee"),
        (f"Please use:\nJohn Smith\n{LONDON}", LONDON, "John Smith"),
        (f"Send it to John Smith at {OAK}.", OAK, "John Smith"),
        (f"{ROMAJI}\nTaro Yamada", ROMAJI, "Taro Yamada"),
        (f"Dear Support Team,\n{OAK}\nKind regards", OAK, None),
    ],
)
def test_the_recipient_comes_with_the_address(text, address, recipient):
    assert new_address(text) == Address(address, recipient)


@pytest.mark.parametrize(
    ("text", "new"),
    [
        (f"新住所は{OSAKA}です。旧住所は{TOKYO}です。", OSAKA),
        (f"変更前:{TOKYO}\n変更後:{OSAKA}", OSAKA),
        (f"【新】{OSAKA}\n【旧】{TOKYO}", OSAKA),
        (f"{TOKYO}から{OSAKA}へ引っ越しました", OSAKA),
        (f"{TOKYO}ではなく、{OSAKA}です", OSAKA),
        (f"{TOKYO} → {OSAKA}", OSAKA),
        (f"旧住所のままだったので{OSAKA}に変更して", OSAKA),
        (f"I moved from {LONDON} to {OAK}.", OAK),
        (f"Change {LONDON} to {OAK}", OAK),
        (f"Send it to {OAK} instead of {LONDON}", OAK),
        (f"Use {OAK}, not {LONDON}", OAK),
        (f"New address: {OAK}\nOld address: {LONDON}", OAK),
        (f"{TOKYO}\n{OSAKA}", None),
        (f"{TOKYO}と{OSAKA}に送ってください", None),
        (f"旧住所は{TOKYO}です", None),
        (f"I moved from {LONDON} to 5 Elm Road", None),
        (f"{TOKYO}です。部屋は302号室です", None),
        (f"{TOKYO}\n\nサンライズ青山502", None),
        (f"{TOKYO}\nサンライズ", None),
        (f"サンライズ502\n{TOKYO}", None),
        (f"{TOKYO} Hills at Shiba 305", None),
        (f"{TOKYO} まだ発送前なら変更したい", None),
        (f"{ROMAJI}. The room number is 502.", None),
    ],
)
def test_the_new_address_is_told_from_the_old_or_not_at_all(text, new):
    assert new_address(text) == (new and Address(new, None))


def test_addresses_come_in_the_order_written():
    assert [each.text for each in find_addresses(f"{TOKYO}\n{OSAKA}\nor {OAK}")] == [TOKYO, OSAKA, OAK]


@pytest.mark.parametrize(
    "text",
    [
        "302号室です",
        "部屋番号が抜けていました。302号室です",
        "Everything as before, only flat 205 now.",
        "確認するので10分ほどください",
        "東京都渋谷区",
        "〒150-0001",
        "東京都渋谷区神宮前1丁目",
        "東京都渋谷区神宮前 さくらハイツ201",
        "神宮前1-2-3",
        "東京都港区に10日に引っ越します",
        "横浜市の実家に2-3日います",
        "10 Mill Lane",
        "10 Mill Lane, Flat 2",
        "Shibuya-ku, Tokyo 150-0001",
        "I will be in Tokyo for 2-3 days",
        "It is 5 minutes down the road, London side",
    ],
)
def test_a_fragment_or_a_remark_is_no_address(text):
    assert (flaw(text), find_addresses(text), whole_message_address(text)) == ("incomplete", [], None)


@pytest.mark.parametrize(
    ("address", "found"),
    [
        ("〒530-0001 東京都渋谷区神宮前1-2-3", "postcode"),
        ("〒105-0011 東京都渋谷区神宮前1-2-3", "postcode"),
        ("〒530-0001 大阪市中央区難波1-2-3", "postcode"),
        ("〒105-0011 名古屋市港区港町1-11", "postcode"),
        ("〒000-0000 東京都渋谷区神宮前1-2-3", "postcode"),
        ("1-2-3 Jingumae, Shibuya-ku, Tokyo 105-0011", "postcode"),
        ("1-2-3 Ginza, Chuo-ku, Tokyo 542-0076", "postcode"),
        ("5-13-14 Kamata, Ohta-ku, Tokyo 144-0052", None),
        ("〒163-8001 東京都新宿区西新宿2-8-1", None),
        ("〒498-0000 三重県木曽岬町西対海地251", None),
        ("〒253-0041 茅ケ崎市茅ケ崎1-1-1", None),
        *((each, None) for each in JAPANESE + ENGLISH),
    ],
)
def test_a_postcode_must_be_of_its_municipality(address, found):
    assert flaw(" ".join(address.split())) == found


def test_postcodes_can_be_checked_from_any_thread():
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(flaw, [TOKYO] * 20)) == {None}


@pytest.mark.parametrize(
    ("text", "address"),
    [
        (f"{TOKYO}\nサンライズです。", f"{TOKYO} サンライズ"),
        (f"{TOKYO}\n\nサンライズ青山502", f"{TOKYO} サンライズ青山502"),
        ("It's Hauptstraße 5, 10115 Berlin, please.", "Hauptstraße 5, 10115 Berlin"),
        ("〒530-0001 東京都渋谷区神宮前1-2-3", None),
        (f"{TOKYO}\n{OSAKA}", None),
        (f"{TOKYO}です。部屋は302号室です", None),
    ],
)
def test_an_answer_may_be_taken_whole(text, address):
    assert whole_message_address(text) == (address and Address(address, None))


@pytest.mark.parametrize(
    ("quote", "text", "is_short"),
    [
        (TOKYO, f"{TOKYO}さくらハイツ201号室です", True),
        (f"{TOKYO} さくらハイツ", f"{TOKYO}\nさくらハイツ201", True),
        (TOKYO[10:], TOKYO, True),
        (ROMAJI, f"To Sakura Heights 502, {ROMAJI}", True),
        (TOKYO, f"{TOKYO}です。部屋は302号室です", True),
        (TOKYO[1:], f"{TOKYO}です", False),
        (f"{OSAKA} 山田 太郎", f"{OSAKA}\n山田 太郎 宛", False),
        (OSAKA, f"{TOKYO} 青山荘201から{OSAKA}へ", False),
        (ROMAJI, f"{ROMAJI}, Japan", False),
    ],
)
def test_a_quote_that_leaves_off_a_part_is_cut_short(quote, text, is_short):
    assert is_cut_short(quote, text) is is_short


def test_blanking_keeps_the_rest_in_place():
    assert without_addresses(f"注文1005を{TOKYO} 青山荘1001へ") == f"注文1005を{' ' * (len(TOKYO) + 8)}へ"


@pytest.mark.parametrize(
    "unit", ["市", "東京都港区", "1-", "1 Oak ", "1-2, ", "一", " ", "Aa ", f"{TOKYO}\n"]
)
def test_a_long_message_is_read_in_time(unit):
    started = time.process_time()
    new_address(unit * (20_000 // len(unit)))
    assert time.process_time() - started < 3
