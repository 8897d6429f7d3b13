"""What customers write, and what a model that makes no mistake answers to either bot."""

import json
from dataclasses import asdict, dataclass, is_dataclass

from graphs.understanding.claims import Claims
from graphs.understanding.parsing.mail import clean
from tests.benchmarks.shop import RECEIPTS, order_of
from tests.fakes.openai import FakeOpenAI, ToolCall, count_tokens


@dataclass(frozen=True)
class Errand:
    """One visit of the stock supervisor to an agent, which calls one tool."""

    agent: str
    tool: ToolCall
    finds: str
    """In the tool's result, if it worked."""


@dataclass(frozen=True)
class Turn:
    text: str
    intent: str
    says: str
    """In Madoguchi's reply, if it is the right one."""
    order_id: str | None = None
    errands: tuple[Errand, ...] = ()
    stock_reply: str = ""
    is_click: bool = False
    """Staff press Confirm. The stock supervisor has no buttons, and is sent the text."""

    def stock_answers(self):
        for errand in self.errands:
            request = f"{self.order_id or ''} {self.text}".strip()
            yield from (ToolCall(errand.agent, {"request": request}), errand.tool, self.stock_reply)
        yield self.stock_reply


def _errand(agent, tool, finds, **arguments):
    return (Errand(agent, ToolCall(tool, arguments), finds),)


DETAILS = _errand("order", "get_order_details", "in_transit", order_id="1001")
_TRACK = _errand("shipping", "track_shipment", "412345678903", order_id="1001")
_REFUND = _errand("payment", "process_refund", "proposal", order_id="1002", reason="damaged")
_PAYMENT = _errand("payment", "check_payment_status", "payment_status", order_id="1002")
_CANCEL = _errand("order", "cancel_order", "proposal", order_id="1003")
_UNSHIPPED = _errand("order", "get_order_details", "加湿器", order_id="1003")
_SEARCH = _errand("order", "search_orders", "電気ケトル")
_FAQ = _errand("faq", "rag_search", "マイページ", question=RECEIPTS["question"])

# fmt: off
WHERE = Turn("注文1001はいつ届きますか？", "order_status", "8903", "1001", _TRACK,
             "ご注文1001はヤマト運輸で配送中です（412345678903）。明後日お届けの予定です。")
FAQ = Turn(RECEIPTS["question"], "faq", "マイページ", None, _FAQ, RECEIPTS["answer"])
THANKS = Turn("ありがとうございました", "smalltalk", "", None, (), "ご利用ありがとうございました。")
TEN_TURNS = (
    WHERE,
    Turn("これまでの注文を教えてください", "order_search", "1002", None, _SEARCH,
         "ご注文は1001（炊飯器）、1002（電気ケトル）、1003（加湿器）の3件です。"),
    Turn("注文1002のケトルが壊れていました。返金してください。", "refund", "4,800", "1002", _REFUND,
         "申し訳ございません。電気ケトルの4,800円を返金してよろしいでしょうか。"),
    Turn("はい", "yes", "4,800", "1002", _REFUND, "4,800円を返金いたしました。"),
    Turn("返金の状況を教えてください", "payment_status", "4,800", "1002", _PAYMENT,
         "ご注文1002の4,800円は返金済みです。"),
    FAQ,
    Turn("注文1003はもう発送されましたか？", "order_status", "1003", "1003", _UNSHIPPED,
         "ご注文1003は発送の準備中です。"),
    Turn("では注文1003はキャンセルしてください", "cancel_order", "3,200", "1003", _CANCEL,
         "ご注文1003をキャンセルし、3,200円を返金してよろしいでしょうか。"),
    Turn("はい", "yes", "3,200", "1003", _CANCEL, "キャンセルし、3,200円を返金いたしました。", is_click=True),
    THANKS,
)
# fmt: on


def where_is(customer):
    order_id = order_of(customer)
    return Turn(f"注文{order_id}はいつ届きますか？", "order_status", order_id, order_id)


def orders_of(customer):
    return Turn("これまでの注文を教えてください", "order_search", order_of(customer))


def _claims(turn, facts):
    """With every field, as a server that enforces the schema answers."""
    quote = facts["message"]
    if turn is FAQ:
        claims = Claims(
            questions=[{"quote": quote, "entry": facts["faq"][0]["id"], "answer": RECEIPTS["answer"]}]
        )
    else:
        fault = {"ground": "damaged", "ground_quote": "壊れていました"} if turn.intent == "refund" else {}
        claims = Claims(requests=[{"quote": quote, "request": turn.intent, "order": turn.order_id} | fault])
    return claims.model_dump(mode="json")


class ScriptedModel(FakeOpenAI):
    """Answers as often as it is asked, so the number of calls is the bot's own doing."""

    def __init__(self):
        super().__init__(self._answer, dimensions=1536)
        self.output_tokens = 0
        self._turns = {}
        self._stock_answers = iter(())

    def expect(self, turn):
        self._turns[clean(turn.text)] = turn
        self._stock_answers = turn.stock_answers()

    def _answer(self, body):
        shape = body.get("response_format", {}).get("json_schema", {}).get("name")
        if shape == "Claims":
            facts = json.loads(body["messages"][-1]["content"])
            answer = _claims(self._turns[facts["message"]], facts)
        else:
            answer = next(self._stock_answers)
        self.output_tokens += count_tokens(asdict(answer) if is_dataclass(answer) else answer)
        return answer
