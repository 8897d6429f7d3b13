"""Words that give a wish away, in `fold`ed text."""

import re

from domain.requests import Intent
from graphs.understanding.parsing.text import phrases

# What follows a Japanese verbal noun, or leads an English verb, when it is asked for.
_DO_IT = (
    r"(?:処理|対応|手続き?|手配)?(?:(?:の|にて|で)(?:ご?(?:対応|手配)|お?手続き?|ほど|方|ほう))?"
    r"(?:[をでもは]|にて)?、?"
    r"(?:至急|すぐに?|早く)?"
    r"(?:し?たい|(?:いた)?したく|して(?![もいたなるまお]|くれ[なた])|していただ(?!い|きまし)|してもら"
    r"(?!っ|いまし)|しろ|せよ|"
    r"(?:お願い|願い|ご?希望)(?!し[たて][^いく]|(?:いた)?しました)|おねがい|頼[むみ]"
    r"|(?:いた)?します(?![かとっ])|させて|ください|いただ(?:け|きた)|よろしく|求め|要求|依頼"
    r"(?:し[たま][いすく]|です)|申請し(?:たい|ます)|(?<=で)(?:[。!]|$)|がいい|(?<=で)"
    r"(?:いい|結構|構|かま)|にして|にします|です(?![かがけねよ]))"
)
_I_WANT = (
    r"(?:want(?:ed)?|need(?:ed)?|like|love|wish|prefer|demand|expect|request(?:ing)?|have to|looking|"
    r"trying|hoping|please|kindly"
    r"|just|help me|give me|(?:can|could|would|will) you|go ahead and)"
    r"(?: (?:to|a|an|my|the|for|you|it|this|them|get|have|make|do|be|start|ask|request|issue|process|"
    r"arrange|initiate"
    r"|give|me|please|full|partial|immediate|just|also)){0,6}"
)
_MONEY_JA = r"(?:お金|代金|金額?|[全半]額|払[いっ]し?た分|[\d千万]円分?)[をは]?…"
_MONEY_BACK = (
    r"money back|(?:\$[\d.,]+|[\d,]+ (?:yen|dollars)|what i paid|every (?:penny|cent)) (?:back|returned)"
)


def _asked_for(japanese: str, english: str, more: str = "") -> re.Pattern[str]:
    return phrases(rf"""
        (?:{japanese}){_DO_IT}
        {_I_WANT} (?:{english})
        (?:^|(?<=[.,!:;-] )|(?<=and )|(?<=so )|(?<=\n))(?:{english})(?<!ed)\
            (?= (?:me|it|my|this|that|the|them|order|for|#?\d+)\b|[.!]|$)
        (?:{english}),? (?:please|now|asap)
        {more}
    """)


REFUND = phrases(rf"""
    返金 | {_MONEY_JA}(?:返(?![品送信事答])|戻) | refund(?:s|ed|ing)? | {_MONEY_BACK} | money returned
    reimburs\w+ | repay | pa(?:y me|id) back | (?:just|only|want) my money | reverse the (?:charge|payment)
    credit (?:me|my|the) | return (?:my|the) (?:money|payment|sum)
""")
CANCEL = phrases(r"""
    キャンセル | 取り?消 | とりけ | 撤回 | (?:発送|出荷)…(?:止め|中止|ストップ|しないで)
    (?:今回|買うの)は(?:やめ|見送) | 注文…(?:[い要]らな|[い要]りません|不要|消して|削除)
    取り[やく下止][めさげ] | (?:注文|購入|買うの)…(?:やめ|止め|なかったことに|[無な]し[にで]|中止)
    cancel(?:l?ed|l?ing|l?ations?|s)? | call off
    don't (?:ship|send|dispatch)(?! \w+ (?:there|to|until|before))
    (?:pull|kill|halt|abort|rescind|get rid of|back out of) (?:my|the|this|that) (?:order|purchase)
    (?:注文|発注|申し?込み?|予約)…(?:破棄|辞退|見合わせ|無効に|白紙|解除)
    (?:stop|void|scrap|withdraw) (?:my|the|this|that) (?:order|purchase)
""")
RETURN = phrases(r"""
    返品 | 返送 | 送り返 | (?<!金を)(?<!金)返したい | お返しし | 引き取 | rma
    (?<!money )(?<!paid )return(?:s|ed|ing)?(?! (?:my|the) (?:money|payment|sum))
    (?:send|sending|ship|take|give) (?:\w+ ){0,3}(?<!money )back
""")
EXCHANGE = phrases(
    r"交換 | 取り?[替換]え | とりかえ | exchang(?:e|es|ed|ing) | swap(?:ped)? | trade (?:it|them)"
)
RESEND = phrases(r"""
    (?<!メールを)(?<!メールの)(?<!メール)(?<!書を)(?<!書の)再(?:送|発送)(?!信) | 送り直 | 代替品 | 代品
    代わりの(?:品|商品|もの|物)
    (?:新しい|新品|同じ|正しい|良品|別の個体)…(?:送|届け|ほしい) | もう(?:一度|1度|一回|1回)送
    replace(?:ment|ments|d)?
    re-?(?:send|ship)(?! (?:\w+ ){0,3}(?:e-?mail|link|code|receipt|invoice|confirmation))
    (?:send|ship|get|want|like|need) (?:me |us |out )?\
        (?:another(?! (?:size|colou?r))|a new one|new ones|a working one|the (?:right|correct) (?:one|item))
    send it again | one that (?:works|isn't|is \w+)
    (?:動く|使える|ていない|てない)(?:もの|物|やつ|の)を?…送
""")
CHANGE = phrases(r"""
    変更 | 変え | かえて | 追加 | 修正 | 訂正 | 増や | 減ら | 外して | 削除 | 除い | 間違え | 引っ?越 | 転居
    切り替え | 直[しせ] | 足し | 追記 | 転送 | 届けて | 送って | [でじ][はゃ]なく | 同梱 | 抜けて | 忘れ
    にして
    chang(?:e|ed|ing) | add(?:ed|ing)? | append | remov(?:e|ed|ing) | delete
    (?<!an )(?<!any )updat(?:e|ed|ing)
    upgrad(?:e|ed|ing) | downgrade | modify | edit | amend
    switch | correct (?:the|my|it) | fix (?:my|the) | send (?:it|my \w+) to | make (?:it|that) | manage
    moved? | wrong | instead | faster | expedite | take (?:\w+ ){1,4}off | redirect | forgot
    different address | drop
""")

WANTS_REFUND = _asked_for(
    "返金",
    rf"refund(?:ed)?|{_MONEY_BACK}|reimbursed?|reimbursement|repay|paid back",
    rf"{_MONEY_JA}(?:返して|返せ|戻して|お[返戻]し) | (?:can|could|may) i "
    r"(?:please )?(?:get|have) (?:a|my) (?:\w+ )?(?:refund|money back)",
)
WANTS_CANCEL = _asked_for(
    "キャンセル|取り?消し?|取りやめ",
    "cancel(?:l?ed)?",
    "取り消(?:して|したい|したく|させて) | 取りやめ(?:たい|て|ます)",
)
WANTS_RETURN = _asked_for(
    "返品|返送", "return(?:ed)?", r"送り返したい | (?:want|like|need) to send (?:\w+ ){1,3}back"
)
WANTS_EXCHANGE = _asked_for(
    "交換|再送|再発送",
    "exchange|swap|replace(?:ment|d)?",
    "(?:you|please|just) send (?:me )?(?:another one|a new one|a replacement)"
    " | 取り?[替換]えて | 送り直して | (?:新しい|新品|代わりの|代替|正しい)(?:も?の|物|商?品)?をお?送[っり]",
)

COUPON = phrases("クーポン | 割引券 | 割引コード | coupons? | vouchers? | (?:discount|promo) codes?")
ADDRESS = phrases(r"""
    住所 | 届け先 | 配送先 | 送り先 | 送付先 | 納品先 | 宛先 | 部屋番号 | 番地 | 号室 | 郵便番号
    (?:建物|マンション)名 | address | zip | postcode | (?:apartment|unit|flat|house|street) number
""")
BEFORE_SHIPPING = phrases(r"""
    (?:発送|出荷)(?:の|する|される)?前 | 未発送 | まだ(?:発送|出荷) | (?:さっき|先ほど|今朝)の?(?:注文|頼)
    before (?:it|they|you)(?:'s)? (?:ships?|shipped|go(?:es)? out|sends?|sent|leaves?|packed|dispatch\w*)
    (?:\w+n't|not) (?:yet |been )?(?:shipped|gone out|dispatched) | just (?:ordered|placed)
""")
REDELIVERY = phrases("再配[達送] | 不在(?:連絡)?票 | 不在通知 | re-?deliver(?:y|ed)?")
REFUND_PROGRESS = phrases(r"""
    返金…(?:状況|状態|進捗|いつ|まだ|未だ|され(?:て(?:い|お)?[なまり]|ない|ました)|確認(?:でき|が|した)|\
        反映|どうなっ|入金|振り?込まれ|済み|完了|予定|遅|来ない|きてない)
    (?:まだ|いつ)…返金(?!して|を?お願い) | 返金(?:する|(?:いた)?します|いただける|してくれる)(?:と|って)
    返金を?(?:お願い|依頼|申請)(?:いた)?し(?:まし|てい)?た(?!い|く)
    (?:status|state|update|progress|news|eta|happening|happened|going on|check(?:ing)?|waiting|where's|\
        where is|follow(?:ing)? up)(?: \w+){0,3} (?:my|the|a|of) refund
    refund (?:status|pending|progress|yet|update)
    refund…(?:\w+n't|not|never) (?:\w+ ){0,2}(?:arrived?|show\w*|come|appear\w*|processed|received|through|\
        posted)
    (?:\w+n't|not|never) (?:\w+ )?(?:received?|got|gotten|see|seen|seeing|had) (?:my|the|a|any) \
        (?:refund|money)
    when…(?:my|the) (?:refund|money)
    (?:has|was|is|did) (?:my|the) refund | been refunded | how long…my refund
""")
ODD_CHARGE = phrases(r"""
    (?:二重|2重|重複|ダブ|[2二]回|[2二]度|多く|余分|余計|過剰)…(?:請求|決済|引き?落|課金|支払|取られ)
    (?:請求|決済|引き?落|課金)…(?:二重|2重|重複|[2二]回|[2二]件|違|おかし|多い|高い|合わ|合って|異な|間違)
    覚え[のが]ない…(?:請求|決済|引き?落|課金) | (?:していない|してない|キャンセルした)のに…(?:請求|引き?落)
    過大請求 | 誤請求
    (?:charged?|billed|paid|debited|payment)…(?:twice(?! as)|double|two times|too much|wrong amount|\
        more than|extra)
    over-?(?:charged?|billed)
    (?:double|duplicate|extra|unknown|unexpected|strange|wrong|incorrect|mystery|two)[ -](?:\w+ )?\
        (?:charge[ds]?|bill(?:ed|ing)?|payments?)
    (?:charged?|billed)…(?:never|didn't|don't) (?:\w+ )?\
        (?:buy|bought|order(?:ed)?|purchased?|recogni[sz]e|ma[dk]e)
""")
WANTS_PERSON = phrases(r"""
    (?:担当者?|オペレーター?|スタッフ|責任者|上司|上の[人者方]|店長|人間|有人|係の[人者方]|(?<![一-龥])人)\
        (?:の[方人])?(?:さん)?(?:[とにへを]|から)(?:直接|お?電話で?)?\
        (?:お?話(?!した[とら結、]|して[かみお])|[代替変か]わ|つな|繋|出[しせ]|呼|相談(?:したい|させ|でき)|\
            お願い|対応して|(?:ご?連絡|お?電話)[をがしくい])
    有人(?:対応|チャット) | ^(?:オペレーター?|担当者)(?:お願いします|希望|で)?[。!]?$ | 電話で(?:話|お話|相談)
    折り返し…電話
    (?:speak|talk|chat|connect me|transfer me|put me through|escalate this) (?:to|with) \
        (?!my |our )(?:an? |the |your |some )?(?:\w+ )?\
            (?:human|person|agent|representative|rep|manager|supervisor|\
        someone|somebody|operator|staff)
    (?:get me|want|need|give me) (?:an? |the |your )(?:real |live |actual )?\
        (?:human|person|agent|representative|manager|supervisor|operator)
    (?:can|could) an? (?:real )?(?:human|person)
    ^(?:a |real |live )*(?:human|agent|operator|representative|person)(?: please)?[.!]*$ | call me back
""")

QUESTION = phrases(r"""
    [?]|か[。]?$ | (?:ます|です|でしょう|ません)か | かな | っけ | 教えて | 知りた | 伺い | ご教示 | お聞き
    質問
    (?:^|(?<=[.,!] ))(?:how|what|what's|when|where|where's|which|why|who|can|could|do|does|did|is|are|will|\
        would|may|has)
    wondering | curious
    (?:to|let me) know | tell me | explain | question | inquir\w+ | find out | information | info
""")
WISH = phrases(r"""
    たい(?!へん) | たく(?:存|思|、|て) | ください | ほしい | お願い | 願います | 希望 | 幸いです | いただけ
    もらえ | して[。!]?$ | しろ | 返せ
    want | need | i'd like | i'd love | please | kindly
    (?:^|(?<=and )|(?<=just ))\
        (?:cancel|refund|return|replace|exchange|resend|send|give|change|tell|show|check|track)
""")
POLICY = phrases(r"""
    ポリシー | 規[定約] | ルール | 条件 | 方針 | 決まり | 制度 | 保証期間 | 一般的 | 場合[、はのに]
    もし(?!もし|くは) | 通常 | (?:かかる|できる|もらえる)もの(?:です|でしょう)か
    仮に | 何日(?:以内|まで|間) | いつまで | 期[限間]は | 手数料
    (?:返品|返金|交換|キャンセル)(?:の|時の|する[時と]きの)?(?:方法|手順|やり方|仕方|流れ|送料|期[限間]|料)
    購入(?:前|を検討|を考え) | 買う前 | 買おうか | (?:した|だった|なかった)ら、?…(?:でき|もらえ|可能)
    polic(?:y|ies) | rules? | terms | conditions | in general | generally | typically | usually | normally
    what (?:if|happens|would happen)
    if (?:i|it|they|something|an?|the|my) (?!can|could|was wondering|may|might) ?\w+ | in case
    how (?:long|many days) do | (?:return|refund|exchange|cancellation) (?:window|period|fees?|process)
    before (?:i )?(?:buy|order|purchas)\w*
    (?:thinking (?:of|about)|considering) (?:buy|order|purchas|mak|plac|gett)\w+
    do you (?:accept|offer|allow|do|take|give) | who pays
""")
OWN_PURCHASE = phrases(r"""
    (?:注文|購入|オーダー)(?:を)?(?:した(?![らいく後あ]|場合)|しました|しちゃ|してしま|させていただ[いき]|\
        いたしました)
    買った(?!ら|場合) | 買いました | 頼んだ | 届いた(?!ら|後|場合) | 届きました
    受け取(?:った|りました) | 先日 | 先ほど | さっき | 昨日 | 今回 | この注文 | 私の | ていました | てました
    てた | でした | てしま | ちゃっ | ので | んですが | のですが
    (?:i|we)(?:'ve| have| had| just| recently| accidentally| already){0,2} \
        (?:bought|ordered|purchased|received|got|placed|made|paid|forgot|moved)
    (?:my|our) (?:\w+ )?(?:order|purchase|package|parcel|delivery|shipment|shipping|address|refund)
    arrived | came | you sent | this (?:order|item) | these | it's (?:too|the wrong)
    instead | やっぱり | やはり
""")
NAMES_A_POLICY = phrases("ポリシー | 規[定約] | ルール | 条件 | polic(?:y|ies) | rules | terms")
WAS_CANCELLED = phrases(r"""
    キャンセル(?:され(?:て|まし|たの)|になって|でき(?:て|まし)|した(?:覚え|はず)|しました)
    (?:was|been|got|is)(?: (?:my|the|it|order|#?[\w-]*\d+)){0,3} cancell?ed(?! orders)
""")
WAS_RETURNED = phrases(r"""
    返[品送](?:済|した(?!い|く|ら|場合)|(?:いた)?しました)
    (?:^|i |i've |have |already )(?:returned|sent…back)
""")
SUBSCRIPTION = phrases(
    "会員 | メルマガ | 定期 | アカウント | membership | subscription | newsletter | my account(?! was)"
)
NOT_AN_ORDER = phrases(r"""
    会員 | メルマガ | メール(?:マガジン|が多|配信) | 退会 | アカウント | パスワード | メールアドレス
    登録(?:情報|住所) | ログイン | カート | 領収書 | サイト | マイページ
    membership | subscription | newsletter | account | password | user ?name | e-?mail address | log ?in
    cart | basket | (?:web)?site | search(?:ing|es)? | (?:want|trying) to buy
""")
THE_ORDER = phrases(r"""
    注文 | 届 | (?:my|the|an|this|existing) (?:\w+ )?order | ordered | bought | purchased | received
    shipping
""")
LOCKED_OUT = phrases(r"""
    (?:パスワード|ユーザー名|ログインid)…(?:忘れ|わから|分から) | ログイン(?:が)?でき(?:な|ませ|ず)
    (?:forgot(?:ten)?|lost|remember|reset)…(?:password|user ?name)
    (?:can't|unable to) (?:log ?in|sign in|access my account) | two.factor
""")
HOW_TO_GO_ON = phrases(r"""
    どう(?:すれば|したら) | どのように | 手続き | 手順 | 方法 | 可能でしょうか | いかがでしょう
    how (?:do|can|should|would) (?:i|we) | what (?:do|should|can) (?:i|we|you) | is (?:that|this|it) possible
    right place | next steps?
""")

ACTIONS = (REFUND, CANCEL, RETURN, EXCHANGE, RESEND)
PAYING: dict[Intent, tuple[re.Pattern[str], ...]] = {
    Intent.CANCEL_ORDER: (CANCEL,),
    Intent.REFUND: (REFUND,),
    Intent.RETURN_EXCHANGE: (RETURN, EXCHANGE, RESEND),
}
"""The requests that can end in a payout, and their usual words."""
WISHES = (WANTS_REFUND, WANTS_CANCEL, WANTS_RETURN, WANTS_EXCHANGE)


def asks(folded: str) -> bool:
    return bool(QUESTION.search(folded) or WISH.search(folded))


def any_of(cues: tuple[re.Pattern[str], ...], folded: str) -> bool:
    return any(cue.search(folded) for cue in cues)
