"""What the classifier sees of a text besides its embedding: character n-grams, cues and word fields."""

import re
import zlib
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from graphs.understanding import cues
from graphs.understanding.parsing.text import phrases
from graphs.understanding.reasons import REASONS

_BUCKETS = 2**15
# Words of one field, in both languages, so that an example with one of them speaks for the rest.
_FIELDS = (
    # Nobody was in.
    r"""
    不在 | 留守 | 外出 | 出かけ | 受け?取(?:れ|り損|りそび) | 持ち[帰戻]
    保管 | 預か | 間に来 | 気[づ付][かき]
    missed | (?:wasn't|weren't|nobody|no one)…(?:home|in) | was (?:out|away|asleep) | while i was | attempt\w*
    slip | (?:left|found) a (?:card|note) | doorbell | knock\w* | holding | held
    """,
    "もう[一1][度回] | 再度 | 改めて | また(?:届|来|持) | again | come back | another (?:go|try|day|time)",
    # A day, and a time of day.
    r"""
    [月火水木金土日]曜 | 明日 | あした | 明後日 | あさって | [来翌]週 | 週末 | 土日 | \d日(?![間経た前])
    (?:mon|tues|wednes|thurs|fri|satur|sun)day | tomorrow | next week | weekend | \d+(?:st|nd|rd|th)
    """,
    r"午[前後] | 夕方 | 夜 | \d時 | 時間[帯指] | morning | afternoon | evening | tonight | \d+ ?[ap]m",
    # One thing for another.
    r"""
    [でじ][はゃ]なく | 正しくは | やっぱり | やはり | 差し替 | ずら | から…[にへ](?:変|し|減|増)
    instead | rather than | should (?:be|say) | meant to | in its place | actually
    """,
    # Past orders.
    r"""
    履歴 | 一覧 | 記録 | これまで | 今まで | 過去 | 以前 | 前回 | 去年 | 昨年 | [他ほ]か?にも?…注文 | 何[回件]
    history | (?:my|our|all|past|previous|other|open) (?:orders|purchases) | last time | so far | record
    """,
    # An order that stands, and goods in hand.
    r"(?:注文|発注|オーダー)(?!から|後|前) | (?:my|our|the|this|that) (?:\w+ )?(?:order|purchase)",
    r"""
    届い(?:た|て[、す]) | 届きました | 受け取(?:った|りました) | 開け
    開封し | (?:着|履い|使っ)て?みた | 試着し
    (?:i|we) (?:just )?(?:received|got|opened|tried|wore) | (?<!n't )(?<!never )(?:arrived|came|showed up)
    """,
    # Carriage, payment and discounts.
    r"""
    発送 | 出荷 | 配[送達] | 追跡 | 荷物 | 到着 | 納[期品入]
    ship\w* | dispatch\w* | deliver\w* | track\w* | parcel | package | courier | carrier | driver
    """,
    r"""
    支払 | 払[いっえ] | 入金 | 振り?込 | 送金 | 決済 | 請求 | 引き?落 | 明細 | 口座
    pa(?:y|id|yment) | charged? | bill\w* | bank | transfer | statement | wired | funds
    """,
    r"[割値]引 | コード | オフ | discounts? | promo\w* | codes? | (?:%|\d|something) off | [a-z]{3,}\d\d",
    # Something does not do what it should; all is well.
    r"""
    (?:出|回り|動き|使え|効き|つき|開き|入り)(?:てき)?ません | (?:出|回ら|動か|使え|効か)(?:てこ)?ない
    エラー | won't | doesn't | does nothing | (?:makes|has|gives) no | keeps \w+ing | error
    """,
    r"""
    無事 | 満足 | ぴったり | うれし | 嬉し | 喜[んび] | 気に入(?:り|って)ま[しす] | 解決 | お騒がせ | 感謝
    love(?:ly|d)? | perfect(?:ly)? | great | delighted | wonderful | sorted | works fine | appreciate
    """,
)
_CUES = (
    *cues.ACTIONS,
    *cues.WISHES,
    *REASONS.values(),
    *map(phrases, _FIELDS),
    cues.CHANGE,
    cues.ADDRESS,
    cues.COUPON,
    cues.BEFORE_SHIPPING,
    cues.REDELIVERY,
    cues.REFUND_PROGRESS,
    cues.ODD_CHARGE,
    cues.WANTS_PERSON,
    cues.QUESTION,
    cues.WISH,
    cues.POLICY,
    cues.OWN_PURCHASE,
    cues.NOT_AN_ORDER,
)
_CUE_WEIGHT = 0.25
WIDTH = _BUCKETS + len(_CUES)


def spelling_features(folded: str) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """A sparse row of `WIDTH` columns: the places, and their values."""
    grams = sorted({zlib.crc32(gram.encode()) % _BUCKETS for gram in _grams(folded)})
    found = [_BUCKETS + at for at, cue in enumerate(_CUES) if cue.search(folded)]
    values = [max(len(grams), 20) ** -0.5] * len(grams) + [_CUE_WEIGHT] * len(found)
    return np.array(grams + found, np.int64), np.array(values, np.float32)


def _grams(folded: str) -> list[str]:
    words = re.findall(r"[a-z']+", folded)
    grams = [*words, *map(" ".join, pairwise(words))]
    for word in words:
        grams += [f"<{word}>"[at : at + 4] for at in range(len(word) - 1)]
    for run in re.findall(r"[ぁ-んァ-ヶー一-龥々]+", folded):
        grams += [run[at : at + size] for size in (2, 3) for at in range(len(run) - size + 1)]
        grams += re.findall(r"[一-龥]", run)
    return grams
