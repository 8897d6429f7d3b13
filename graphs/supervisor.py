"""Reads a message once, hands each request to its agent, and composes one reply.

The graph only reads. It has no checkpointer: its memory is a column of the conversation, committed
with the reply, so a crash cannot leave the two apart and storage does not grow with the history.
"""

from collections.abc import Awaitable, Callable, Sequence
from typing import Literal, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from domain.conversations import Memory, Route
from domain.outcomes import Event, Halt, Outcome, Say, to_person
from domain.requests import Intent, Reading, Request, Topic
from domain.tasks import Cause
from graphs.agents.faq import faq_agent
from graphs.agents.notification import notification_agent
from graphs.agents.order import OrderAgent
from graphs.agents.payment import payment_agent
from graphs.agents.research import research
from graphs.agents.shipping import shipping_agent
from graphs.agents.talk import converse
from graphs.dialogue.coherence import coherent, unless_with_staff
from graphs.dialogue.matter import QUESTIONS, Dialogue, SeveralOrders
from graphs.replies import Replies
from graphs.understanding.parsing.mail import clean, language_of
from graphs.understanding.reader import Reader
from tools.actions.desk import Desk
from tools.actions.reply import private_route_of, route_of
from tools.actions.turns import Answer, Turn, commit_turn, open_turn
from tools.context import Caller
from tools.faq_search import Faq

Node = Literal["order", "shipping", "payment", "faq", "courtesy", "compose_reply"]
Agent = Callable[[Dialogue], Awaitable[list[Outcome]]]

MOST_REQUESTS = 5
AGENTS: dict[Node, tuple[Intent, ...]] = {
    "order": (Intent.ORDER_STATUS, Intent.ORDER_SEARCH, Intent.CANCEL_ORDER, Intent.CHANGE_ORDER),
    "shipping": (Intent.REDELIVERY, Intent.CHANGE_DELIVERY_DATE, Intent.DELIVERY_PROBLEM),
    "payment": (Intent.REFUND, Intent.RETURN_EXCHANGE, Intent.PAYMENT_STATUS, Intent.COUPON),
    "faq": (Intent.FAQ, Intent.OTHER),
    "courtesy": (Intent.HUMAN, Intent.YES, Intent.NO, Intent.SMALLTALK),
}
READS = {Intent.YES, Intent.ORDER_STATUS, Intent.ORDER_SEARCH, Intent.PAYMENT_STATUS, Intent.FAQ}


class State(TypedDict, total=False):
    event: Event
    turn: Turn
    reading: Reading
    waiting: list[Request]
    memory: Memory
    outcomes: list[Outcome]
    answer: Answer


class Supervisor:
    def __init__(self, desk: Desk, faq: Faq, reader: Reader, replies: Replies) -> None:
        self._desk, self._faq, self._reader, self._replies = desk, faq, reader, replies
        self.order_agent = OrderAgent()
        agents: dict[Node, Agent] = {
            "order": self.order_agent,
            "shipping": shipping_agent,
            "payment": payment_agent,
            "faq": faq_agent,
        }

        graph = StateGraph(State, Caller)
        graph.add_node("classify_intent", self._classify_intent)
        graph.add_node("courtesy", _courtesy)
        for name, agent in agents.items():
            graph.add_node(name, _Delegate(agent).run)
        graph.add_node("compose_reply", self._compose_reply)
        graph.add_node("notification", self._notification)
        graph.add_conditional_edges(START, _entry)
        for source in ("classify_intent", *AGENTS):
            graph.add_conditional_edges(source, _next)
        graph.add_edge("compose_reply", END)
        graph.add_edge("notification", END)
        self.graph = graph.compile(name="supervisor")

    async def take_turn(self, message_id: str) -> None:
        turn = await open_turn(self._desk, message_id)
        if turn is None:
            return
        done = await self.graph.ainvoke({"turn": turn}, context=self._caller(turn)) if turn.may_answer else {}
        await commit_turn(self._desk, turn, done.get("answer"))

    async def notify(self, event: Event) -> None:
        await self.graph.ainvoke(
            {"event": event}, context=Caller(self._desk, self._faq, event.conversation_id)
        )

    def _caller(self, turn: Turn) -> Caller:
        conversation = turn.conversation
        # With no private way to reach an unverified sender, there are no orders that they may hear of.
        cut_off = (
            private_route_of(self._desk, conversation)
            is Route.THREAD
            is not route_of(self._desk, conversation)
        )
        email = None if cut_off and not turn.from_staff else conversation.email
        return Caller(self._desk, self._faq, conversation.id, email, conversation.verified, turn.from_staff)

    async def _classify_intent(self, state: State) -> State:
        turn = state["turn"]
        reading = await self._reader.read(turn.text, turn.situation(self._desk))
        # A form's stock subject says nothing of the writer's language.
        reading = reading.model_copy(
            update={"language": language_of(clean(turn.message.text), reading.language)}
        )
        agenda, memory = _agenda(reading.requests), turn.memory
        if turn.proposal and any(each.intent.asks_for_change for each in agenda):
            # "No, resend it instead" corrects the proposal, whose grounds still hold.
            agenda = [each for each in agenda if each.intent is not Intent.NO]
        if memory.asked and memory.pending and not turn.proposal and agenda[0].intent is Intent.YES:
            # A yes answers none of our questions, so the question is put again.
            agenda[0] = Request(intent=memory.pending.intent)
        if len(agenda) > MOST_REQUESTS:
            return {
                "reading": reading,
                "waiting": [],
                "memory": memory,
                "outcomes": [to_person(Cause.TOO_LONG)],
            }
        return {"reading": reading, "waiting": agenda, "memory": memory, "outcomes": []}

    async def _compose_reply(self, state: State) -> State:
        turn, reading, now = state["turn"], state["reading"], self._desk.now
        outcomes = coherent(state["outcomes"], turn, reading)
        asked = next((each.remember for each in outcomes if each.remember and each.say in QUESTIONS), None)
        text = self._replies.compose(
            outcomes, reading.language, now, for_staff=turn.from_staff, name=turn.conversation.name
        )
        private = any(each.is_about_orders for each in outcomes)
        cover_note = (
            self._replies.compose([Outcome(say=Say.SENT_BY_MAIL)], reading.language, now) if private else None
        )
        return {"answer": Answer(reading, outcomes, asked or state["memory"], text, cover_note)}

    async def _notification(self, state: State) -> None:
        await notification_agent(state["event"], self._replies)


class _Delegate:
    def __init__(self, agent: Agent) -> None:
        self._agent = agent

    async def run(self, state: State, runtime: Runtime[Caller]) -> State:
        dialogue = Dialogue.of(state["waiting"][0], state["memory"], state["reading"].language)
        chat = runtime.context.desk.services.chat
        open_question = runtime.context.is_staff and dialogue.request.intent in (
            Intent.ORDER_SEARCH,
            Intent.OTHER,
        )
        try:
            found = await research(chat, dialogue) if chat and open_question else None
            outcomes = [found] if found else await self._agent(dialogue)
        except Halt as halt:
            outcomes = [halt.outcome]
        except SeveralOrders as several:
            each = [dialogue.request.model_copy(update={"order_id": order.id}) for order in several.orders]
            return {"waiting": each + state["waiting"][1:]}
        return _advance(state, [dialogue.remembered(outcome) for outcome in outcomes])


async def _courtesy(state: State) -> State:
    return _advance(state, await converse(state["waiting"][0], state["turn"]))


def _advance(state: State, outcomes: list[Outcome]) -> State:
    memory = state["memory"]
    outcomes = [unless_with_staff(outcome, state["turn"]) for outcome in outcomes]
    for outcome in outcomes:
        order_id = outcome.order.id if outcome.order else memory.order_id
        # A question lapses when the subject changes; the grounds of a proposal last as long as it does.
        lasts = not memory.asked and (order_id == memory.order_id or state["turn"].proposal)
        memory = outcome.remember or (
            memory.model_copy(update={"order_id": order_id, "misses": 0})
            if lasts
            else Memory(order_id=order_id)
        )
    return {"waiting": state["waiting"][1:], "memory": memory, "outcomes": state["outcomes"] + outcomes}


async def _entry(state: State) -> Literal["classify_intent", "notification"]:
    return "notification" if "event" in state else "classify_intent"


async def _next(state: State) -> Node:
    if not state["waiting"]:
        return "compose_reply"
    request = state["waiting"][0]
    if request.topic is Topic.HESITATION or state["turn"].is_wordless:
        return "courtesy"
    if request.intent in (Intent.DELIVERY_PROBLEM, Intent.CANCEL_ORDER) and request.tells_of_a_fault:
        return "payment"
    return next(node for node, intents in AGENTS.items() if request.intent in intents)


def _agenda(requests: Sequence[Request]) -> list[Request]:
    """A call for a person overrides all else, pleasantries give way, and a yes with a new wish is no yes."""
    if alarm := [each for each in requests if each.intent is Intent.HUMAN]:
        return alarm[:1]
    real = [each for each in requests if each.intent is not Intent.SMALLTALK] or [requests[0]]
    if not READS.issuperset(each.intent for each in real):
        real = [each for each in real if each.intent is not Intent.YES]
    return [each for each in real if each.intent is not Intent.OTHER] or real[:1]
