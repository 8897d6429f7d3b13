"""What went wrong, and what the customer would like done about it."""

import re

from domain.requests import Reason, Remedy
from graphs.understanding import cues
from graphs.understanding.parsing.text import phrases

_DENIED = phrases(r"""
    (?:傷|キズ|シミ|汚れ|割れ|壊れ|漏れ)(?:防止|取り|落とし|にく|ない)
    (?:追跡|状況|ステータス|荷物)…動[かき]
    (?:メール|連絡|通知|お知らせ|コード)[がはも]?(?:まだ)?(?:届|来|こな)
    (?:received?|got|gotten) (?:an?|any|the|my) (?:\w+ )?(?:e-?mail|confirmation|tracking|notification|update)
    (?:stain|scratch|leak)[ -]?(?:remover|resistant|proof|free) | ripped jeans
    (?:破損|不良|故障|不具合|傷|キズ|汚れ|問題|欠陥)品?(?:など|等|や[^、。]{1,4})?\
        (?:[はもが]|では|じゃ|しては?|というわけでは)(?:特に)?(?:あり|ござい|い|おり)?\
        (?:ません|な[いくかし]|無[いく])(?!ですか|でしょうか|か(?![らっ]))
    (?:壊れ|割れ|破れ|汚れ)(?:て[はも]?(?:い|おり)?(?:ません|な[いくか])|(?:た|ている|てる)(?:わけ|の)\
        (?:では|じゃ))
    (?:壊れ|割れ|故障|不良|不具合)[^、。]{0,5}と思(?:った|いました) | thought (?:it|they) (?:was|were) \w+
    (?:落とし|ぶつけ|踏ん)(?:て|で|たら)…(?:壊れ|割れ|欠け|折れ|破損|傷|ひび|ヒビ|動か)
    (?:i|we|son|daughter|kid) (?:accidentally )?(?:dropped|sat on|stepped on)…\
        (?:broken?|cracked|shattered|chipped|snapped|stopped working)
    (?:i|we) (?:accidentally )?(?:broke|cracked|tore|scratched) | car broke | i'm broke
    (?:\w+n't|not|nothing(?:'s| is| was)?|no) (?:really |actually |even )?\
        (?:broken|damaged?|defect(?:ive|s)?|faulty|wrong)(?: or \w+)?
""")
_DISAPPOINTED = phrases(r"""
    (?:イメージ|想像|期待|予想|思って|思った|写真|画像|好み)[^。、]{0,10}(?:(?<!間)違|ちが|異な)
    (?:not|\w+n't) (?:\w+ )?(?:what|as|how|like) (?:i|we)(?:'d| had| was| were)? \
        (?:expect|imagin|hop|pictur|thought|want|had in mind|in mind)\w*
    (?:than|from|to) (?:what )?(?:i|we)(?:'d| had)? (?:expected|imagined|hoped|pictured|thought)
    (?:different (?:from|to|than|in)|(?:nothing|not|n't look) like) the (?:photo|picture|image)s?
""")
"""Unlike what they imagined is not unlike what they ordered, which is paid for with no return."""
# The first that fits wins: a wrong size that the shop sent is not a size that did not fit.
REASONS = {
    Reason.WRONG_ITEM: phrases(r"""
        (?:違う|ちがう|別の|異なる|間違った|(?:頼んで|注文して)い?ない)\
            (?:商品|品物?|もの|物|色|カラー|サイズ|やつ|型番)…(?:届[いきか]|入って|来[たてま]|きた|送られ)
        誤(?:配送|発送|送|納品) | [品色]違いが | 品違い
        (?:注文|発注|頼んだ|購入|選んだ)(?:内容|した)?(?:の|もの|物|商?品|色|サイズ|やつ)?と…\
            (?:(?<!間)違|ちが|異な)
        (?:注文|頼んだ)…(?:のに|はず)…(?<!商品)(?<!荷物)(?<!メール)(?<!連絡)(?<!通知)(?<!請求)(?<!督促)が\
            (?:届[いき]|来[たま]|入って(?:い?た|い?まし))
        (?:注文|頼んだ|頼み)…(?:が、|ところ)…(?:[色赤青黒白緑紺sml]|サイズ)が(?:届[いき]|来[たま]|入って)
        届いた(?:商品|もの|物|品|の)が(?:違|ちが|間違) | 商品が(?:違|間違)
        (?:sent|shipped|received|delivered|came in|arrived in|got sent)(?: me| us)? (?:the |a |an )?\
            (?:wrong|different|incorrect)
        got (?:the |a )?(?:wrong|different) (?:item|product|thing|order)
        (?:not|\w+n't) (?:what|the \w+) i (?:ordered|chose|asked for)
        (?:ordered|asked for)…(?:but (?:i |you )?(?:got|received|sent)|and you(?:'ve)? sent)\
            (?! (?:it|them|no|nothing|only|charged|billed|one|two|\d|(?:an?|the|my|your) \
                (?:e-?mail|message|notice|refund|order|package|parcel))\b)
        (?<!ordered the )(?<!bought the )wrong (?:item|product)s?(?: (?:was|were))? \
            (?:sent|delivered|arrived|received|came|in)
        ^(?:it's |it was )?(?:the )?wrong (?:item|product)
    """),
    Reason.DAMAGED: phrases(r"""
        壊れ | 割れ | 破損 | 損傷 | 破れ | 欠け | 折れ | 潰れ | つぶれ | へこ[みん] | 凹 | ひび | ヒビ | 亀裂
        傷 | キズ | 汚れ | シミ(?!ュ) | 染み | 穴が | 濡れ | 曲が[っり] | 変形 | 粉々 | ボロボロ | カビ | 腐っ
        broken | broke | damaged? | crack(?:ed|s)? | shattered | smashed | chip(?:ped)? | dent(?:ed|s)?
        scratch(?:ed|es)? | torn | ripped | a (?:tear|rip|hole) | holes
        stain(?:ed|s)? | crushed | bent | soaked | in pieces | mou?ldy | ruined | snapped | busted
    """),
    Reason.DEFECTIVE: phrases(r"""
        (?<!体調)(?<!天候)不良 | 故障 | 不具合 | 欠陥 | 動(?:かな|きません|作しな|作しません|作せず|かず)
        作動しな | 電源が?…(?:入ら|入りませ|つかな|つきませ|落ち)
        (?:充電|起動|接続|使用|点灯|反応)が?(?:でき|し|され)(?:な|ませ|ず)
        (?:音|お湯|風|水|蒸気|ミスト|インク|映像)が(?:出|沸[かき])(?:な|ませ)
        映(?:らな|りませ) | 点(?:かな|きませ) | つかない
        異音 | 変な(?:音|におい|臭い|匂い) | 異臭 | 異物 | 聞こえ(?:な|ませ) | (?:賞味|消費)期限が?切れ
        固ま[るっ] | 詰ま[りるっ] | ぐらぐら | (?:[水液]|(?<![一-龥]))漏れ | ほつれ | 閉ま(?:らな|りませ)
        (?<!け)(?<![認絡]が)取れ[てた] | 外れ[てた] | 温ま(?:らな|りませ) | 使い物にな
        (?:回|沸|冷え|吸|(?:あたた|[温暖])かくな|熱くな)(?:[らかわ]?な[いく]|[りきい]?ませ)
        ちぎれ | 裂け | もげ | [剥は]がれ | ちらつ
        (?:never|doesn't|won't|isn't) (?:gets? (?:hot|warm|cold)|heats?|boils?|spins?|cool(?:s|ing)?|pair)
        (?:it|unit|battery|motor) died | tore | peeling | cuts out
        defect(?:ive|s)? | faulty | malfunction\w* | dead | doa | leak(?:s|ing|ed|y)?
        (?:stopped|not|isn't|quit) (?:working|charging|heating) | fell (?:apart|off)
        came (?:apart|off|loose|undone|unstitched|unglued)
        (?:doesn't|don't|won't|wouldn't|didn't) (?:even )?\
            (?:work(?! for| out)|turn on|power (?:on|up)|switch on|start|charge|boot|heat|close|connect|\
            light|ignite|inflate|zip|lock|seal|drain|rotate|vibrate|stay on|hold (?:a |its )?(?:charge|air))
        flicker\w* | no (?:sound|power) | rotten | arrived expired | spoiled | unusable
        keeps (?:crashing|freezing|shutting)
    """),
    Reason.MISSING_ITEM: phrases(r"""
        入って(?:い|おり)?(?:な|ませ|らず) | 足り(?:な|ませ|ず|て) | 不足 | 欠品して
        同梱されて(?:い|おり)?(?:な|ませ) | しか(?:届|入って) | 入れ忘れ | (?:発送|同梱|納品)漏れ
        (?:items?|parts?|pieces?|one|something) (?:is |are |was |were )?missing
        missing (?:an?|one|two|the|items?|parts?|pieces?|from) | only (?:got|received)
        (?:wasn't|weren't|not|isn't) (?:included|in the (?:box|package|parcel))
        only \w+ (?:arrived|came|was in) | box was empty
    """),
    Reason.LOST: phrases(r"""
        紛失 | 行方不明 | 盗まれ | (?:is|was|got|been|seems|be|it's) (?:lost|stolen)
        lost (?:in|my (?:package|parcel|order)|package|parcel)
    """),
    Reason.NOT_RECEIVED: phrases(r"""
        届(?:かな|かず|きません|かん|いて(?:い|おり|お|ま)?(?:な|ませ|らず|せん)) | 未着 | 不着
        受け取って(?:い|おり)?(?:な|ませ) | 来(?:ない|ません|てない|ていな|ていませ) | こない
        到着し(?:ない|ません|て(?:い|おり)?(?:な|ませ)) | 見当た[らり]
        (?:never|\w+n't|not|yet to) (?:yet |been |even |ever |still )?\
            (?:arrived?|c[ao]me|received?|delivered|show(?:ed|n)? up|turn(?:ed)? up|here|gotten)
        (?:never|didn't|haven't) (?:get|got|seen) (?:it|my|the|them)
        nothing (?:has )?(?:arrived|came|here) | no sign of
        (?:package|parcel|order) (?:is|may be|went) missing
    """),
    Reason.LATE: phrases(r"""
        遅れ | 遅延 | 遅い | 遅す | 予定日?を?…過ぎ | 間に合わな | late | delay(?:ed|s)? | overdue
        taking (?:so|too) long | taking forever | (?:supposed|due|meant) to (?:arrive|come|be)
    """),
    Reason.SIZE: phrases(r"""
        サイズ(?:[がも違感]|を?(?:間違|交換|変)|の?(?:交換|変更)) | 大き(?:すぎ|過ぎ|かった|くて|い)
        小さ(?:すぎ|過ぎ|かった|くて|い) | きつ[いくかす] | ぶかぶか | ゆる[いくかす] | [長短]すぎ | 丈が
        (?:wrong|different|another|other|the|in) size | sizing
        too (?:big|small|large|tight|loose|long|short|narrow|wide|snug) | (?:\w+n't|not) fit | bigger
        smaller | larger | runs? (?:a (?:bit|little) )?(?:small|big|large|narrow|short|long)
    """),
    Reason.COLOUR: phrases(r"""
        (?:色|カラー)(?:[がも違味合]|を?(?:間違|交換|変)) | (?:別の|違う|他の|ほかの)(?:色|カラー)
        (?:wrong|different|another|other|the) (?:colou?r|shade) | colou?r (?:is|was|isn't) | darker | lighter
    """),
    Reason.CHANGE_OF_MIND: phrases(r"""
        気が変わ | 不要にな | (?:いら|要ら|必要)なくな | 必要がなくな
        [口肌]に合[わい] | 苦手 | 好き(?:では|じゃ|になれ)
        気に入(?:ら|りませ) | 好みで | 似合わ | 間違[えっ]て(?:注文|購入|買|頼)
        誤って(?:注文|購入) | 自己都合 | (?:私|こちら|自分|客様?|個人的な)の?ご?都合
        使わな | やっぱり?(?:いら|要ら|不要) | (?:被|かぶ|ダブ)って
        changed? (?:of |my |her |his |our )(?:mind|heart)
        (?:don't|doesn't|didn't|no longer) (?:really )?(?:want|need|like|love|care for|suit)
        by (?:mistake|accident) | accidentally
        (?:not|isn't) (?:for me|my (?:style|thing)|to my (?:taste|liking))
        (?:ordered|bought) the wrong | found (?:it|one) cheaper | unwanted | already (?:have|own)
    """),
}

_COLOUR = (
    r"(?:ライト|ダーク)?(?:ブラック|ホワイト|レッド|ブルー|グリーン|イエロー|ピンク|グレー|ネイビー|"
    r"ベージュ|ブラウン|パープル|オレンジ|シルバー|ゴールド|カーキ)"
    r"|(?<![一-龥])[黒白赤青緑黄紺茶紫灰水]色?(?![一-龥])"
    r"|\b(?:(?:light|dark) )?(?:black|white|red|blue|green|yellow|pink|gr[ae]y|navy|beige|brown|purple|"
    r"orange|silver|gold|khaki)\b"
)
_SIZE = (
    r"(?<![\w'])(?:x{0,3}[sl]|m|ll|[2-5]x?l)(?![\w'])(?:サイズ)?|\b\d\d(?:\.\d)? ?"
    r"(?:cm|センチ|号|インチ)|(?:サイズ|\bsize )\d{1,3}(?:\.\d)?\b"
    r"|(?<!too )(?<!bit )\b(?:extra[ -])?(?:small|medium|large)\b|(?:ワン|[1一ひ]と?つ)(?:サイズ)?[上下]"
    r"(?:のサイズ)?|(?:大きい|小さい)サイズ"
    r"|\b(?:one |a |next )size (?:up|down|bigger|smaller|larger)|\b(?:bigger|smaller|larger) size|"
    r"(?:(?<=for a )|(?<=get a )|(?<=need a ))\d\d?(?:\.5)?\b(?!%)"
)
_VARIANT = re.compile(
    rf"(?:{_COLOUR}|{_SIZE})(?:(?:の|, | in | |・)(?:{_COLOUR}|{_SIZE}))?", re.ASCII | re.IGNORECASE
)
_WANTED_AFTER = re.compile(
    r"(?:の(?:もの|方|ほう|やつ))?(?:[にへと](?:交換|変|取|替|か|して)|が(?:いい|[ほ欲]し)|を"
    r"(?:送|希望|お願)|で(?:お願|。|$))"
)
_WANTED_BEFORE = re.compile(
    r"\b(?:for|to|in|with|want|need|like|prefer|send(?: me)?|get)(?: an?| the)?(?: size)? \Z", re.I
)


def read_reason(folded: str) -> Reason | None:
    folded = _DENIED.sub(" ", folded)
    found = [reason for reason, words in REASONS.items() if words.search(folded)]
    if _DISAPPOINTED.search(folded):
        return next((reason for reason in found if reason is not Reason.WRONG_ITEM), Reason.CHANGE_OF_MIND)
    return next(iter(found), None)


def denies_a_fault(folded: str) -> bool:
    """It has a fault's words, but tells of none that is the shop's: "I thought it was broken"."""
    return bool(_DENIED.search(folded))


def read_remedy(folded: str, reason: Reason | None, *, names_variant: bool) -> Remedy | None:
    """None also when the customer leaves the choice open: 「交換か返金を」."""
    wants_goods = cues.EXCHANGE.search(folded) or cues.RESEND.search(folded) or names_variant
    if cues.REFUND.search(folded):
        return None if wants_goods else Remedy.REFUND
    if not wants_goods:
        return None
    if names_variant:
        return Remedy.RESEND if reason is Reason.WRONG_ITEM else Remedy.EXCHANGE
    if reason in (Reason.SIZE, Reason.COLOUR, Reason.CHANGE_OF_MIND):
        return Remedy.EXCHANGE
    return Remedy.RESEND if reason or cues.RESEND.search(folded) else Remedy.EXCHANGE


def wanted_variant(text: str) -> str | None:
    """The size or colour to change to, not the one that came."""
    wanted = [
        match[0]
        for match in _VARIANT.finditer(text)
        if _WANTED_AFTER.match(text, match.end())
        or _WANTED_BEFORE.search(text[max(0, match.start() - 24) : match.start()])
    ]
    return wanted[-1] if wanted else None


def reason_for_variant(variant: str) -> Reason:
    return Reason.SIZE if re.search(_SIZE, variant, re.ASCII | re.IGNORECASE) else Reason.COLOUR


def any_variant(text: str) -> str | None:
    match = _VARIANT.search(text)
    return match[0] if match else None
