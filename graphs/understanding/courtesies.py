"""Words that are there to be polite. They say nothing of what is wanted, and drown it in a long mail."""

import re

from graphs.understanding.parsing.text import phrases

_POLITE = r"(?:いたし|し|申し上げ)ま(?:す|ーす)"

THANKS = r"""
    ご?(?:返金|交換|再送|再配達|キャンセル|クーポン)(?:の件|の?ご?対応)?(?:を|していただき|してくれて)?、?\
        (?:どうも)?ありがとう(?:ござい(?:ます|ました))?
    (?:thanks|thank you)(?: (?:so|very) much)? for (?:the|my) (?:\w+ )?(?:refund|replacement|exchange|coupon)
    (?:thanks|thank you)(?: (?:so|very) much)? for (?:cancell?ing|refunding|replacing|exchanging|changing)\
        (?: (?!but|and)\w+){0,5}
    (?:(?:ご|お)[^、。 ]{1,6}?(?:いただき|くださり)?|早速の[^、。 ]{1,5}?|(?:迅速|丁寧)[なに]\
        [^、。 ]{1,8}?)?、?(?:いつも|どうも|本当に|誠に|大変)?ありがと(?:う|ー)?(?:ござい(?:ます|ました))?
    どうも | 助かりま(?:す|した) | 助かった | 感謝(?:いた)?します | サンキュー | あざ(?:っ|ま)?す
    (?:many )?(?:thank you|thanks?|thx|ty)(?: (?:so|very) much| a lot| again| in advance)?\
        (?: for (?:your|the|all your|all the) (?:\w+ )?\
        (?:help|reply|response|time|support|assistance|update|patience)| for getting back to me)?
    cheers | much appreciated | (?:i )?(?:really )?appreciate (?:it|your help)
"""
GREETING = rf"""
    (?:いつも|平素より|平素は)?(?:大変)?お世話に(?:なっております|なっています|なってます|なります)
    こんにち[はわ] | こんばん[はわ]
    おはよう(?:ございます)? | [は初]じ?めまして | お疲れ(?:様|さま)です | もしもし | 拝啓 | 敬具 | 前略 | 草々
    以上(?:です)?(?![^、。\n])
    (?:突然の|夜分に?)?(?:ご連絡|メール)?失礼{_POLITE}
    (?:今後とも|引き続き|これからも)(?:どうぞ|何卒)?よろしく(?:お願い{_POLITE})?
    (?<![^\n])[^\n、。]{{0,20}}(?:担当者?(?:様|さま)|御中|各位|(?:ショップ|ストア|サポート|店)様)\
        (?![^\n、。 ])
    貴社…お[慶喜]び申し上げます
    (?<![^\n、。 ])(?:私、?)?[一-龥々ァ-ヶー ]{{1,16}}(?:の[一-龥々 ]{{1,8}})?と申します
    (?:(?<=[おな]ります[。\n])|(?<=[おな]ります。\n)|(?<=ちは[。、\n]))(?:[^\n、。]{{1,16}}の)?\
        [一-龥々]{{1,4}}\
        (?: [一-龥々ぁ-ん]{{1,4}})?(?<![品良損止着送違障金望換件個円色])で(?:す|ございます)(?![がけかよねの])
    (?:hi|hello|hey|hiya|howdy|greetings)(?: there| again| team| all| support)?
    good (?:morning|afternoon|evening|day)
    dear [\w ./]{{1,30}}(?=[,:\n]) | to whom it may concern
    (?:i )?hope (?:you're|you are|this \w+ finds you) (?:doing )?well
    (?:(?:best|kind|warm|warmest) )?regards | best(?=,?$) | best wishes | (?:yours )?sincerely
    how are you(?: today| doing)?
    my name(?: is|'s) \w+(?: (?!and|i\b)\w+)? | have a (?:nice|good|great) (?:day|one|weekend) | (?:good)?bye
"""
CUSHION = r"""
    (?:大変|誠に)?(?:お忙しい(?:ところ|中)|ご多忙の(?:ところ|折))?、?(?:大変|誠に)?\
        (?:恐れ入ります|恐縮です|恐縮ではございます|申し訳(?:ありません|ございません|ないのです|ないです)|\
        お手数(?:を?おかけ(?:いた)?します|です|ではございます)|勝手を?申します|勝手ながら)(?:が|けど)?
    す[みい]ません(?:が)? | ごめんなさい | あの[うー]?(?=、) | えっと | つきましては | さて(?=、) | 何卒
    どうぞ(?=よろしく)
    (?:i'm )?sorry(?: to bother you| for the trouble)? | excuse me | um+ | oh | well(?=,)
"""
_REGARDS = rf"(?:何卒|どうぞ)?よろしく(?:お願い{_POLITE}|です|ね)?"
CLOSING = rf"""
    (?:(?:ご対応|ご手配|お手続き)(?:の(?:ほど|程))?を?、?)?{_REGARDS}
"""
PLEASE_LOOK = rf"""
    ご(?:確認|検討|返信|回答|連絡|教示)(?:の(?:ほど|程))?を?、?{_REGARDS}
"""
_FOR_HELP = rf"""
    (?<![^\n、。])ご?(?:確認|対応|返信|回答|連絡)(?:の(?:ほど|程))?を?、?\
        (?:お願い{_POLITE}|ください|いただけ(?:ます(?:でしょう)?か|(?:ます|る)と幸いです|れば幸いです)|\
        お待ちしております)
    (?:can|could|would) (?:you|someone) (?:please )?(?:help|assist)(?: me)?(?: out)?\
        (?: with (?:that|this|it))?(?: please| today)?(?= ?[.?!]|$)
    please (?:help|advise|assist)(?: me)?(?= ?[.?!]|$) | i look forward to [\w ]{{1,40}}
"""
_ANY = phrases(THANKS + GREETING + CUSHION + CLOSING + PLEASE_LOOK + _FOR_HELP)
_THANKS = phrases(THANKS)


def says_thanks(folded: str) -> bool:
    return bool(_THANKS.search(folded))


def without_courtesies(folded: str) -> str:
    """Empty if nothing else is said."""
    rest = re.sub(r"\0[\0 ,.!?、。]*", " ", _ANY.sub("\0", folded)).strip(" ,、\n")
    return rest if re.search(r"\w", rest) else ""
