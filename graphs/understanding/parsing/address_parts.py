"""The notation of addresses. Every repeat is bounded, so a search takes time in step with the text."""

import re


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.ASCII | re.IGNORECASE)


PREFECTURE = r"(?:東京都|北海道|京都府|大阪府|(?:神奈川|和歌山|鹿児島|[一-龥]{2})県(?!郡[^山上]))"
POSTCODE = r"(?<![\d-])(?:\d{3}-\d{4}|\d{7}|(?<=〒)\d{3} \d{4})(?![\d-])"
_ZIP = r"(?:\b[a-z]{2,20},? \d{5}(?:-\d{4})?|\b[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|\b[a-z]\d[a-z] \d[a-z]\d)\b"
_N = r"(?:\d{1,5}(?!\d)|[〇一二三四五六七八九十百千]{1,6})"
_WORD = r"[a-zÀ-ž][a-zÀ-ž'-]{0,24}"
_GRAMMAR = (
    r"で[すし]|ま[すせ]|ました|ごめん|くださ|下さ|お?願い|おねがい|よろし|宜し|を|まで|から(?!たち)"
    r"|(?<!ひ)より|じゃな|なん[でだ]|な?ので"
    r"|[にへ](?=[おご]|な[りるっ]|し[てたま])|で(?=[おごは]|よろ|いい|なく)|とな[りっ]|と(?:いう|入力|書)"
    r"|[にへでがは](?=[一-龥])(?![丘台関荘寮館野浜谷島崎原池岡森])|の(?:住所|ほう|方|まま)"
)
_ENGLISH = (
    r"\b(?!(?-i:[A-Z]{2}) \d{5})(?:please|pls|thanks?|cheers|regards|best|sincerely|sorry|hi|hello|dear|yes"
    r"|ok"
    r"|use|change|update|send|ship(?:ping)?|delivery?|details|instead(?: of)?|rather(?: than)?|not|to|from"
    r"|is|are|was|be|will|i|we|it|its|my|our|you|me|this|that|and|but|or|as|so|if|for|in|at"
    r"|by|with|because|since|before|after|can|could|would|now|only|same|asap|today|tomorrow|days?|minutes?"
    r"|(?:new |old )?address|orders?|tel|phone|mobile|e?mail|attn|attention|recipient|name|(?-i:on"
    r"|the))\b(?!-)"
)
STOP = _pattern(
    rf"{_GRAMMAR}|{_ENGLISH}|(?<![ぁ-ん])(?:[にでがはと](?![ぁ-ん丘台])|の(?=[、。\n]|$))|へ(?![ぁ-ん])"
    r"|(?<=[\d号室階F])[かだな][ぁ-ん]{0,3}(?=[、。!?\n]|$)"
    r"|宛|あて(?![ぁ-ん])|受取人|氏名|お?名前|電話|携帯|連絡先|ご?注文|[新旧]?住所|変更|以上|至急"
    r"|[。!?;「」『』【】\"→⇒※]|[-=]>"
    r"|(?<!\b[a-z])(?<!\b(?:st|rd|dr|no|mr|ms|mt|co|rm|fl))(?<!\b(?:ave|apt|ste"
    r"|mrs))(?<!bldg)(?<!blvd)\.(?!\w)"
    r"|\.$|\((?:[新旧]|old\b|new\b)|(?<![\w-])(?:\(?0\d{1,4}[-) ]{0,2}\d{1,4}[- ]?\d{4}\b(?<!\b\d{3}-\d{4})"
    r"(?<!\b\d{7})(?<!\b\d{5}-\d{4})"
    r"|0\d{1,4}-\d{3}-\d{4}|\+\d|\(?\d{3}[-) ]{1,2}\d{3}-\d{4}|[\w.+-]{1,64}@|\d\d?[月/]\d\d?(?:日"
    r"|(?![,\d] ?\d)))"
    r"|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|[oe]m?ber)? \d\d?\b"
)
"""Where a label ends and a sentence, a phone number or a date goes on."""

_KANA_CITY = (
    "さいたま|つくばみらい|つくば|いわき|ひたちなか|かすみがうら|むつ|つがる|にかほ|さくら|みどり|ふじみ野"
    "|いすみ|あきる野"
    "|かほく|あわら|みよし|あま|いなべ|たつの|南あわじ|さぬき|東かがわ|うきは|みやま|えびの|いちき串木野"
    "|南さつま|うるま|伊豆の国|紀の川"
)
_CITY = (  # 桜町 alone is as likely a district, so a town or a village needs its postcode or its county
    rf"(?>(?:(?:(?!住所|(?<=住)所|[先更]|{PREFECTURE})[一-龥々ァ-ヶー]){{1,7}}?|{_KANA_CITY})[市区郡])"
    r"|(?:(?<=\d{4})|(?<=\d{4}\s))[一-龥々ァ-ヶー]{1,5}[町村]"
)
_TOWN = (
    rf"(?:(?!{_GRAMMAR}|ハイツ|マンション|コーポ|アパート|メゾン)[一-龥々ぁ-んァ-ヶー ]"
    r"|\d{1,2}(?:条|線|号(?=[東西南北])|地割|番[町丁]))"
)
JAPANESE = (
    rf"(?P<place>(?:(?P<prefecture>{PREFECTURE})\s?[一-龥々ぁ-んァ-ヶー]{{1,7}}?[市区町村郡]|{_CITY})"
    rf"{_TOWN}{{0,36}}?(?:\n{_TOWN}{{1,20}}?)??)"
    rf"(?:{_N}(?:(?:丁目?[東西南北-]?|番地?[のノ]?|[-ーのノ]) ?{_N}){{1,4}}(?:番地?"
    rf"|号室?)?(?![時日月人個円]\W|時[にのかま頃])"
    rf"|{_N}番地|\d{{1,5}}番(?![町丁号])|(?<=条[東西南北]){_N}丁目"
    r"|(?:(?<=[一-龥])|(?(prefecture)(?<=[一-龥] )|(?!)))(?<![市区荘館寮棟文])\d{1,5}"
    r"(?![\d丁条線号階時日月年分円個人件点F-]|地割|番))"
)
ROMAJI = (
    rf"(?:(?-i:\b(?!(?i:{_ENGLISH}))[A-Z]){_WORD} )?(?<![\w#-])(?!0|\d{{3}}-\d{{3,4}}-\d{{4}}|{POSTCODE}"
    rf"|20\d\d-\d\d-)"
    rf"\d{{1,4}}(?:(?:[- ]chome[-, ]{{1,2}}|-)\d{{1,4}}){{1,3}}(?![\w-])"
    rf"|(?<![\w-])\d{{1,4}}(?= {_WORD}, {_WORD}-(?:shi|ku|gun|machi|cho|mura)\b)"
)
WESTERN = (
    rf"(?<![\w#-])(?<!order )\d{{1,5}}[a-z]?(?:[-/]\d{{1,4}})?,? (?:(?!{_ENGLISH})(?:{_WORD}"
    rf"|\d{{1,3}}[a-z]{{2}})\.? ){{1,4}}"
    r"(?:street|st|avenue|ave|road|rd|boulevard|blvd|lane|ln|drive|dr|way|court|ct|place|pl|terrace|close"
    r"|crescent|gardens|square|parkway|pkwy|highway|hwy|circle)\b"
    rf"|(?:(?<![\w#-])(?<!order )\d{{1,5}}[a-z]?(?: (?!{_ENGLISH}){_WORD}){{1,4}}|\bp\.?o\.? box \d{{1,6}})"
    rf"(?=[,\n][a-z ,\n]{{1,50}}{_ZIP})"
)
STREET = _pattern(rf"(?P<japanese>{JAPANESE})|(?P<western>{WESTERN})|(?P<romaji>{ROMAJI})")
CODE = _pattern(rf"{POSTCODE}|{_ZIP}")
CODE_BEFORE = _pattern(rf"(?:〒 ?)?{POSTCODE}[\s,、)]{{0,3}}(?:ご?住所[: ]{{1,2}})?\Z")
IN_JAPAN = _pattern(
    rf"[a-z][- ](?:ku|shi|gun|ken|machi|cho|city|ward)\b|{POSTCODE}|\b(?:japan|tokyo|osaka|kyoto|yokohama"
    rf"|nagoya)\b"
    r"|\d-\d{1,3}-\d{1,4},? (?-i:[A-Z][a-z-]{2,20}, [A-Z])"
)
_HOUSE = (
    r"ビル|マンション|ハイツ|コーポ|アパート|メゾン|レジデンス|タワー|ハウス|ヒルズ|コート|パレス|ホテル"
    r"|センター|団地"
    r"|\b(?:heights|building|bldg|tower|mansion|house|court|residence|apartments|hills|cottage|hotel|plaza)\b"
)
ROOM = _pattern(
    r"(?<![a-z\d])[a-z]?\d{1,4} ?(?:号室|号棟|階|f\b|(?:st|nd|rd|th) floor)|部屋(?:番号)?[は: ]{0,2}\d{1,4}"
    r"|建物名?[は:]"
    rf"|(?:\b(?:flat|apt|apartment|unit|suite|ste|room|rm|floor)(?: number)?(?: is)?\.?|{_HOUSE}"
    rf"|荘) ?#?[a-z]?\d{{1,4}}"
    rf"|(?:〒|郵便番号[は:]?|postcode(?: is|:)?) ?{POSTCODE}"
)
"""What an address must not leave behind in the message."""
BARE_ROOM = _pattern(r"\A.{0,30}?(?<![\d#:/.-])(?<!order )(?<!注文|番号)(?<!番号[は ])\d{3,4}(?:です|\n|\Z)")
PREMISES = _pattern(
    rf"{ROOM.pattern}|{_HOUSE}|会社|\(株\)|大学|病院|気付|様方|[部課店所館荘寮棟内方]$|^〒?{POSTCODE}"
    rf"|^#?[a-z]?-?\d{{1,4}}号?$"
    r"|[a-zぁ-ヶー一-龥]{2} ?#?[a-z]?-?\d{1,4}[a-z号]?$|^(?:c/o|care of|flat|apt|unit|suite) |\b(?:inc|ltd"
    r"|llc|corp)\b"
    r"|[a-z]-(?:ku|shi|ken|to)\b|^(?:japan|usa?|uk|united (?:states|kingdom)|england|canada|australia)$"
)

_JA_NAME = (
    r"[一-龥々ァ-ヶー]{1,6}(?:[ ・]?(?:(?!さま|さん|あて|で[すお]|に[し変]"
    r"|[へを宛様])[一-龥々ぁ-んァ-ヶー]){1,6}?)??"
)
_EN_NAME = (
    rf"(?:(?:mrs?|ms|dr)\.? )?(?!{_ENGLISH})(?-i:[A-Z]){_WORD}(?: (?!{_ENGLISH})(?-i:[A-Z])(?:{_WORD}"
    rf"|\.)){{0,3}}"
)
_HONORIFIC = r" ?(?:様|さま|さん|殿)"
NAME = _pattern(
    rf"({_JA_NAME}){_HONORIFIC}|([一-龥々]{{1,4}} [一-龥々ぁ-んァ-ヶー]{{1,5}}"
    rf"|[ァ-ヶー]{{2,8}} [ァ-ヶー]{{2,8}}"
    rf"|[一-龥々]{{3,5}}|[一-龥々]{{2,3}}[ぁ-ん]{{2,3}}|(?=\S{{1,25}} ){_EN_NAME})"
)
RECIPIENT = _pattern(
    rf"(?:宛名|宛て名|受取人|受け取り人|氏名)[はをも:、 「]{{1,3}}(?:[一-龥]{{1,2}}の)?({_JA_NAME}"
    rf"|{_EN_NAME})(?:{_HONORIFIC})?"
    r"(?= ?(?:[\n、。,.」(宛]|$|で[すお]|でよろ|に[し変]|へ|とし|で[、。]))"
    rf"|(?<![一-龥々ァ-ヶー\d])(?![実自]|会社|職場|勤務|[新旧]?住所|[私母父娘妻夫姉兄弟妹][ 宛]|[両]親|息子"
    rf"|友人)"
    rf"([一-龥々ァ-ヶー]{{1,8}}(?: [一-龥々ァ-ヶー]{{1,5}}| ?[ぁ-ん]{{2,4}}?)??)(?:{_HONORIFIC})? ?(?:宛"
    rf"(?![名先]|て[名先])|あて)"
    rf"|\b(?:attn|attention(?: of)?|recipient(?:'s)?(?: name)?|address(?:ed| it) to|name(?=:))(?: is"
    rf"| should be)?[:. ]{{1,2}}({_EN_NAME})"
)

MARK = _pattern(
    r"(?P<old>旧|変更前|以前の|前の|元の|現在の|古い|誤|間違|\b(?:old|previous|current(?:ly)?|wrong"
    r"|was)\b(?: \w{1,9} to\b)?"
    r"|\b(?:from|instead of|rather than|not|n't \w{1,9}(?: it)?)(?: to)?[:\s]{1,2}\Z)"
    r"|(?P<new>(?<!更)新|変更後|転居先|引っ?越し?先|正|\b(?:new|correct)\b(?: \w{1,9} to\b)?)|。|\. |\b(?:to"
    r"|please)\b"
)
OLD_AFTER = _pattern(
    r"[」\s]{0,2}(?:から|より|(?:宛て?)?[にへ]?(?:では?|じゃ)な[くい]|は(?:旧|古|前|以前|間違|誤)|になって"
    r"|と(?:入力|書)|[→⇒↓]|[-=]>"
    r"|\((?:旧|old)|(?:is|was) (?:wrong|(?:my|the) old)|(?:を|to)[、\s]{0,2}\Z)"
)
NEW_AFTER = _pattern(r"[」\s]{0,2}(?:[にへ](?:変更|送|お?届|お願)|が(?:新|正)|\((?:新|new))")
