"""Carriers' names, pages and wordings."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import quote

from domain.parcels import ParcelState
from domain.requests import Language


@dataclass(frozen=True)
class _Carrier:
    ja: str
    en: str
    spelt: str
    """A pattern for the company and its services, as shops write them."""
    tracking: str
    redelivery: str


_CARRIERS = {
    "yamato": _Carrier(
        ja="ヤマト運輸",
        en="Yamato Transport",
        spelt=r"yamato|kuroneko|ta-?q-?bin|ヤマト|やまと|大和運輸|クロネコ|くろねこ|黒猫|宅急便|ネコポス",
        tracking="https://member.kms.kuronekoyamato.co.jp/parcel/detail?pno=",
        redelivery="https://syuhai.kuronekoyamato.co.jp/simple_saihai/SERVICE_MENU",
    ),
    "sagawa": _Carrier(
        ja="佐川急便",
        en="Sagawa Express",
        spelt=r"sagawa|佐川|さがわ|サガワ|飛脚",
        tracking="https://k2k.sagawa-exp.co.jp/p/web/okurijosearch.do?okurijoNo=",
        redelivery="https://www.sagawa-exp.co.jp/send/redeliver.html",
    ),
    "japanpost": _Carrier(
        ja="日本郵便",
        en="Japan Post",
        spelt=r"\b(japan|jp)[ _-]?post|\byu[ -]?pack|^jp$"
        r"|郵便|郵政|ゆう(パ|メール)|クリックポスト|レターパック",
        tracking="https://trackings.post.japanpost.jp/services/srv/search/direct?reqCodeNo1=",
        redelivery="https://trackings.post.japanpost.jp/delivery/deli/",
    ),
}

# The first rule that matches decides. A stated cause outranks what the carrier did about it, so
# 持戻(住所不明) is a wrong address; and a return outranks 完了, since 返還完了 reached the sender.
_WORDINGS = [
    (state, re.compile(pattern))
    for state, pattern in (
        (
            ParcelState.UNKNOWN,  # Loss and damage pay out, so a doubt or a denial must not read as one.
            r"(紛失|亡失|破損|汚損|損傷).{0,200}(なし|無し|ありません|可能性|疑|おそれ|恐れ|調査|確認中|発見|\?)"
            r"|(調査|確認中).{0,200}(紛失|亡失|破損|汚損|損傷)"
            r"|\b(not|no|possibl[ey]|may|maybe|might|suspected)\b.{0,200}\b(lost|damaged?)\b"
            r"|\b(lost|damaged?)\b.{0,200}(\?|found|suspected|investigat)",
        ),
        (ParcelState.LOST, r"紛失|亡失|滅失|\blost\b"),
        (ParcelState.DAMAGED, r"破損|汚損|[き毀棄]損|損傷|水濡れ|\bdamaged?\b"),
        (
            ParcelState.WRONG_ADDRESS,
            r"(住所|[宛あ]て?[先名所]|届け?先).{0,3}(不明|不完全|不備|不十分|誤|違)|転居(?!先[へに]|.{0,200}転送)"
            r"|(たずね|尋ね)(あ|当)た|[室屋]番号"
            r"|(wrong|incorrect|incomplete|insufficient|invalid|unknown|bad) address"
            r"|address(ee)? (is )?(unknown|incorrect|incomplete|invalid|not found)|recipient (has )?moved",
        ),
        (
            ParcelState.UNKNOWN,
            r"返[品送還却]|差出人|辞退|拒[絶否]|中止|取り?[止消]|誤|未登録|該当な|事故|[期限間](経過|切れ)"
            r"|return|refus|cancel|sender|undeliverable",
        ),
        (
            ParcelState.MOVING,
            r"(依頼|希望|再配達)受付|(日時|時間帯)(指定|変更)|redelivery (requested|scheduled)",
        ),
        (
            ParcelState.ABSENT,
            r"不在(?!時)|留守|持ち?[戻帰]|休[日業]"
            r"|absen(t|ce)|not (at )?home|attempt|missed delivery",
        ),
        (
            ParcelState.UNKNOWN,
            r"調査|不[能可明]|でき(ま|な|ず)|未[配着完]|\b(not|un ?delivered|fail|investigat)",
        ),
        (ParcelState.DELAYED, r"遅[延れ配](?!な[しく]|は?解消)|延着|\b(delay|late\b)"),
        (
            ParcelState.HELD,
            r"保管|[所店局]で?お?預か?り|来店|入庫|[局所]留|留め?置"
            r"|(コンビニ|取扱店|ロッカー).{0,200}(引き?渡し?|納品|到着)(?!.{0,200}(完了|済))"
            r"|\b(held|hold)\b|(for|awaiting) (pick ?up|collection)"
            r"|delivered to.{0,200}(post office|pick ?up)",
        ),
        (
            ParcelState.DELIVERED,
            r"^(?!.{0,200}(業者|会社|郵便局|営業所|センター)[へに])"
            r".{0,200}(配達|配送|届け|投函|引き?渡し?|受け?取り?|置き配)[がはを]?(完了|済|(いた)?しました)(?!予定)"
            r"|窓口.{0,200}渡し|^(?!.{0,200}\b(be|being|carrier|courier)\b).{0,200}\bdelivered\b"
            r"|final delivery",
        ),
        (
            ParcelState.MOVING,
            r"出荷|集荷|荷受|受付|引受|荷物.{0,200}預か|発送|[輸配運転]送|送付|中継|通過|切り?替|到着|出発"
            r"|配達|持ち?出|準備|予定|通関|税関|検疫|手続"
            r"|transit|out for delivery|shipped|dispatch|picked up|accepted|arriv|depart|on (its|the) way"
            r"|en route|moving|customs|label created|info(rmation)? received|posting",
        ),
    )
]


def normal_carrier(name: str) -> str:
    folded = _fold(name)
    return next((key for key, carrier in _CARRIERS.items() if re.search(carrier.spelt, folded)), folded)


def normal_tracking_number(number: str) -> str:
    """Without the spaces and hyphens that labels print between groups of digits."""
    return re.sub(r"\s|(?<=\d)[-‐‑–—−ー](?=\d)", "", unicodedata.normalize("NFKC", number)).upper()


def carrier_name(carrier: str, language: Language) -> str:
    if known := _CARRIERS.get(carrier):
        return known.ja if language == "ja" else known.en
    if not carrier:
        return "配送業者" if language == "ja" else "the carrier"
    return carrier.upper() if len(carrier) <= 4 else carrier.title()


def tracking_link(carrier: str, number: str) -> str | None:
    known = _CARRIERS.get(carrier)
    return known.tracking + quote(normal_tracking_number(number), safe="") if known else None


def redelivery_link(carrier: str) -> str | None:
    known = _CARRIERS.get(carrier)
    return known.redelivery if known else None


@lru_cache(maxsize=1024)
def read_status(words: str) -> ParcelState:
    """What a carrier's wording means. One that no rule knows is for a person to read."""
    folded = re.sub(r"(?<![a-z]) | (?![a-z])", "", _fold(words).replace("_", " ").replace("-", " "))
    if len(folded) > 200:  # the rules look no further, and could miss a denial
        return ParcelState.UNKNOWN
    return next((state for state, pattern in _WORDINGS if pattern.search(folded)), ParcelState.UNKNOWN)


def _fold(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())
