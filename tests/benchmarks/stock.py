"""What an engineer would otherwise build: LangChain's supervisor with agents as tools.

It has Madoguchi's tools and data, and no Slack, queue, ledger or guardrails to pay for.
"""

import time
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from langchain.agents import create_agent
from langchain_core.tools import StructuredTool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from openai import DefaultAsyncHttpxClient
from pydantic import TypeAdapter

from domain.clock import Clock
from domain.policy import Rules
from storage.database import open_database
from tests.benchmarks.shop import HANA, seed
from tools import faq, order, payment, shipping
from tools.actions.desk import Desk
from tools.context import Caller, caller
from tools.faq_search import Faq
from tools.services.simulated import Simulation

SUPERVISOR = (
    "You are a shop's support assistant. Hand each request to the right agent, with its order number. "
    "Get the customer's yes before a change or refund. Reply briefly and politely, in their language."
)
AGENT = "You are a shop's {} agent. Use your tools, and report the result briefly. Never guess."
AGENTS = {
    "order": (
        "Find, show, cancel or change orders.",
        [order.search_orders, order.get_order_details, order.cancel_order, order.update_order_status],
    ),
    "shipping": (
        "Track parcels, and arrange deliveries.",
        [
            shipping.track_shipment,
            shipping.arrange_redelivery,
            shipping.change_delivery_date,
            shipping.detect_delivery_anomaly,
        ],
    ),
    "payment": (
        "Refunds, payment status and coupons.",
        [payment.process_refund, payment.check_payment_status, payment.issue_coupon],
    ),
    "faq": ("Answer questions from the FAQ.", [faq.search_faq, faq.rag_search]),
}
_ANYTHING = TypeAdapter(Any)


class Stock:
    def __init__(self, model, http, desk, checkpointer):
        self._model, self._desk, self._faq = model, desk, Faq(desk.db, None)
        self._results = []
        chat = ChatOpenAI(
            model=model.settings().model,
            base_url=model.url,
            api_key="none",
            temperature=0,
            reasoning_effort="none",
            use_responses_api=False,
            http_async_client=http,
        )
        agents = [self._agent(chat, name, *job) for name, job in AGENTS.items()]
        self._supervisor = create_agent(
            chat, agents, system_prompt=SUPERVISOR, context_schema=Caller, checkpointer=checkpointer
        )

    async def take(self, turn, thread):
        """Seconds from message to reply."""
        self._model.expect(turn)
        self._results.clear()
        started = time.monotonic()
        state = await self._supervisor.ainvoke(
            {"messages": [("user", turn.text)]},
            {"configurable": {"thread_id": thread}},
            context=Caller(self._desk, self._faq, thread, HANA, verified=True),
        )
        seconds = time.monotonic() - started
        assert state["messages"][-1].text == turn.stock_reply
        for errand, result in zip(turn.errands, self._results, strict=True):
            assert errand.finds in result, f"{errand.tool.name} returned {result}"
        return seconds

    def _agent(self, chat, name, description, tools):
        agent = create_agent(
            chat,
            [self._in_json(tool) for tool in tools],
            system_prompt=AGENT.format(name),
            context_schema=Caller,
            checkpointer=False,
        )

        async def ask(request: str) -> str:
            state = await agent.ainvoke({"messages": [("user", request)]}, context=caller())
            return state["messages"][-1].text

        return StructuredTool.from_function(coroutine=ask, name=name, description=description)

    def _in_json(self, tool):
        """Without defaults: left alone, LangChain would send the model a far longer `repr`."""

        async def run(**arguments):
            result = await tool.coroutine(**arguments)
            self._results.append(_ANYTHING.dump_json(result, exclude_defaults=True).decode())
            return self._results[-1]

        return tool.model_copy(update={"coroutine": run})


@asynccontextmanager
async def open_stock(model):
    with TemporaryDirectory(prefix="madoguchi-stock-") as name:
        folder, clock, rules = Path(name), Clock(), Rules()
        await seed(folder)
        async with (
            open_database(folder, clock) as db,
            AsyncSqliteSaver.from_conn_string(str(folder / "stock.db")) as checkpointer,
            DefaultAsyncHttpxClient() as http,  # LangChain's own is cached, and would outlive this event loop
        ):
            yield Stock(
                model, http, Desk(db, rules, Simulation(clock).services(db, rules.hours)), checkpointer
            )
