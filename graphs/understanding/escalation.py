"""What always goes to a person, whichever reader read the message."""

from collections.abc import Sequence

from domain.requests import Intent, Request, Topic
from graphs.understanding.parsing.order_ids import find_order_ids
from graphs.understanding.parsing.text import fold, phrases

_GRAVE = {
    Topic.INJURY: phrases(r"""
        やけど(?<![んせそ]やけど)(?:[しを]|にな|です|の|で) | ヤケド | 火傷 | 怪我 | ケガ
        (?<![だわか分掛付届受抜])けが(?:[をし]|人) | 負傷 | 出血 | 血が出
        (?:指|手|足|口|唇|顔)を?(?:切[っり]|挟[んみ]) | 感電 | 発火 | 発煙 | 出火 | 引火
        火(?:が出|を[噴吹]|花|事|災) | 煙が | 爆発
        燃え(?:まし|た|て|出) | 焦げ臭 | 救急 | 病院[にへで](?:行|運|搬|かか|診|連)
        入院(?:しました|することに|する羽目) | 食中毒 | 誤飲
        飲み込ん | 窒息 | (?:熱湯|お湯|油)…[指手足顔腕体]に(?:かか|はね|こぼれ) | [指手足顔目]に…刺さ
        アレルギー(?:反応|症状|が出|を起) | かぶれ[たてま] | 湿疹 | 発疹 | じんましん | 蕁麻疹 | 腫れ[たてま]
        腹痛 | 嘔吐 | 下痢
        お腹を壊 | (?:体調|具合|気分)が悪くな
        injur(?:y|ies|ed) | (?:got|was|were|been|is) (?:badly )?(?:hurt|scalded)
        (?:i|he|she|son|daughter|child|kid|baby) (?:got|was) burn(?:ed|t)
        (?:burn(?:ed|t)|cut|hurt|scalded|sliced) (?:my|his|her|our|their|me|him|myself|herself|himself)
        bleeding
        (?:boiling|hot) (?:water|oil)…(?:on|onto|over) (?:\S+ ){1,2}(?:hand|arm|leg|foot|face|lap)s?
        (?:caught|catch|on|started a) fire | burst into flames | exploded | sparks | sparked | started smoking
        smoke (?:came|coming)
        (?:electric|a) shock | electrocuted | hospitali[sz]ed
        (?:went|go|taken?|took|rushed|ended up)…hospital | emergency room | ambulance
        needed stitches | chok(?:ed|ing)
        allergic reaction | (?:a|skin) rash | hives | food poisoning | (?:made|got) (?:\w+ ){0,2}(?:sick|ill)
        swallowed
    """),
    Topic.LEGAL: phrases(r"""
        弁護士 | 訴訟 | 訴え(?:ます|る|て|させ) | 提訴 | 告訴 | 裁判 | 法的(?:な)?(?:措置|手段|対応|手続)
        消費(?:者|生活)(?:生活)?センター
        消費者庁 | 国民生活センター | 警察[にへ沙] | 被害届 | 損害賠償 | 慰謝料 | 内容証明 | チャージバック
        出るとこ
        lawyers? | attorneys? | solicitors? | lawsuit | (?:will|to|'ll|gonna|i'd) sue | sue (?:you|your)
        suing
        legal (?:action|proceedings|steps|advice|counsel) | (?:to|in) court | small claims
        (?:call(?:ing)?|contact(?:ing)?|to) the police | police report
        charge ?back | disput(?:e|ing)…(?:bank|card (?:company|issuer)|paypal)
        consumer (?:protection|affairs|agency) | trading standards | better business bureau | bbb | ftc
        report(?:ing)? you
    """),
    Topic.FRAUD: phrases(r"""
        不正(?:に)?(?:利用|使用|アクセス|ログイン|注文|請求|決済|購入|使わ) | 詐欺 | なりすまし | 乗っ取
        フィッシング | 悪用
        (?:カード|アカウント)…(?:盗ま|盗難|勝手に使) | 勝手に(?:注文|購入|使わ)
        (?:誰か|他人|第三者)[がに]…(?:注文|ログイン|購入|使[っわ])
        fraud(?:ulent|ulently)? | scam(?:med|mers?)? | phishing | hacked | identity theft | compromised
        unauthori[sz]ed | (?:card|account|identity) (?:was |has been |got |is )?stolen
        stole my (?:card|credit|account|identity)
        stolen (?:credit )?card | (?:card|account)…without my (?:permission|consent|knowledge)
        some(?:one|body) (?:else )?(?:has |is )?(?:used|using|accessed|logged into|got into) my
    """),
}
_DID_NOT_HAPPEN = phrases(r"""
    (?:怪我|ケガ|けが|やけど|火傷)(?:人|など|等)?[はもの]?(?:して|し)?(?:あり|い|おり)?\
        (?:ません|な[いくかし]|無[いくし]|心配|防止)
    (?:nobody|no one|no-one) (?:was|got|is) (?:hurt|injured) | (?:\w+n't|not) (?:get )?(?:hurt|injured)
    no injur(?:y|ies)
    (?:入院|怪我|ケガ)(?:中|して[いお]|のため|する)…(?:受け?取|不在|配達|届け|キャンセル)
""")


def grave_topic(text: str) -> Topic | None:
    """An injury or a danger of one, a legal threat, or suspected fraud."""
    text = _DID_NOT_HAPPEN.sub(" ", fold(text))
    return next((topic for topic, words in _GRAVE.items() if words.search(text)), None)


def escalated(requests: Sequence[Request], text: str) -> tuple[Request, ...]:
    """If a customer's `clean` text is grave, one request for a person, who deals with the rest of it too."""
    topic = grave_topic(text)
    if not topic:
        return tuple(requests)
    order_id = next(iter(find_order_ids(text)), None)
    return (Request(intent=Intent.HUMAN, topic=topic, text=text, order_id=order_id),)
