"""The app's Home tab: what waits for this person, each with its buttons."""

from typing import Any

import structlog
from sqlalchemy import func, or_, select
from sqlalchemy.ext.asyncio import AsyncSession

from bot.slack.api import SlackApi
from bot.slack.approvers import require_approver
from bot.slack.blocks import Blocks, aside, header, plain, rich
from bot.slack.buttons import Button, buttons
from bot.slack.cards import facts
from bot.slack.cards.approval import concerns
from bot.slack.cards.card import Studio
from bot.slack.cards.controls import task_buttons
from bot.slack.cards.parcels import case_heading
from bot.slack.cards.report import figures
from bot.slack.cards.task import task_heading
from domain.tasks import TaskKind, TaskState
from storage.jobs import Job, Lane
from storage.tables import Case, Conversation, Payout, Post, Task
from tools.actions.desk import Desk
from tools.actions.pause import is_paused
from tools.actions.tasks.refusals import Refusal
from tools.reports import build_report
from tools.services.errors import Refused

log = structlog.get_logger()

# Five lists of five, at three blocks each, leave room under Slack's hundred.
MOST_LISTED = 5


def refresh(user: str) -> Job:
    return Job(name="slack.home", key=f"slack.home:{user}", args={"user": user}, lane=Lane.SLACK)


class Home:
    def __init__(self, desk: Desk, api: SlackApi, studio: Studio) -> None:
        self._desk, self._api, self._studio, self._words = desk, api, studio, studio.words

    async def publish(self, user: str) -> None:
        approves = await self._approves(user)
        not_own = Task.requester.is_distinct_from(user)
        mine_or_free = or_(Task.owner.is_(None), Task.owner == user)
        today = await self._today()
        async with self._desk.db.read() as session:
            blocks = [
                *self._switch(paused=await is_paused(session), may_switch=approves),
                *(await self._tasks(session, TaskKind.APPROVAL, not_own) if approves else []),
                *await self._tasks(session, TaskKind.HANDOVER, Task.owner.is_(None)),
                *await self._tasks(session, TaskKind.CHORE, mine_or_free),
                *await self._cases(session),
                *await self._tasks(session, TaskKind.FAILED_JOB),
                *today,
            ]
        try:
            await self._api.call("views.publish", user_id=user, view={"type": "home", "blocks": blocks})
        except Refused as error:
            log.warning("slack.home_refused", error=error.detail)

    async def _approves(self, user: str) -> bool:
        try:
            await require_approver(self._api, self._studio.settings.approvers, user)
        except Refusal:
            return False
        return True

    def _switch(self, *, paused: bool, may_switch: bool) -> Blocks:
        button = Button.RESUME if paused else Button.PAUSE
        state = rich(self._words("home.paused" if paused else "home.running"))
        return state + (buttons(self._words, "desk", button) if may_switch else [])

    async def _today(self) -> Blocks:
        desk = self._desk
        report = await build_report(desk.db, desk.rules, desk.rules.hours.at(desk.today), desk.now)
        return header(self._words("home.today")) + figures(self._words, report)

    async def _tasks(self, session: AsyncSession, kind: TaskKind, *where: Any) -> Blocks:
        words = self._words
        oldest = await session.execute(
            select(Task, Payout, Conversation, Post, func.count().over())
            .select_from(Task)
            .outerjoin(Payout, Payout.id == Task.payout_id)
            .outerjoin(Conversation, Conversation.id == Task.conversation_id)
            .outerjoin(Post, Post.id == "task:" + Task.id)
            .where(Task.state == TaskState.OPEN, Task.kind == kind, *where)
            .order_by(Task.owner.is_(None), Task.created_at)
            .limit(MOST_LISTED)
        )
        rows = oldest.all()
        blocks: Blocks = []
        for task, payout, conversation, post, _ in rows:
            blocks += plain(
                task_heading(words, task, payout),
                facts.headline(words, payout.action, payout.money) if payout else None,
                facts.customer(words, task.brief.order) or facts.customer(words, conversation),
                words.fact("job", (task.brief.job or {}).get("name")),
                *(concerns(words, payout) if payout and kind is TaskKind.APPROVAL else ()),
            )
            blocks += aside(
                words("home.since", when=words.moment(task.created_at)), self._studio.card_link(post)
            )
            blocks += task_buttons(words, task, payout)
        return self._list(kind, rows[0][-1] if rows else 0, blocks)

    async def _cases(self, session: AsyncSession) -> Blocks:
        words = self._words
        oldest = await session.execute(
            select(Case, Post, func.count().over())
            .select_from(Case)
            .outerjoin(Post, Post.id == "case:" + Case.id)
            .where(Case.resolved_at.is_(None))
            .order_by(Case.alerted.desc(), Case.opened_at)
            .limit(MOST_LISTED)
        )
        rows = oldest.all()
        blocks: Blocks = []
        for case, post, _ in rows:
            blocks += plain(
                case_heading(words, case), words.fact("step", case.step and words(f"step.{case.step}"))
            )
            blocks += aside(
                words("home.since", when=words.moment(case.opened_at)), self._studio.card_link(post)
            )
            blocks += buttons(words, case.id, Button.CLOSE_CASE)
        return self._list("case", rows[0][-1] if rows else 0, blocks)

    def _list(self, name: str, count: int, blocks: Blocks) -> Blocks:
        words = self._words
        more = words("format.more", count=count - MOST_LISTED) if count > MOST_LISTED else None
        return (
            header(words(f"home.{name}", count=count)) + (blocks or aside(words("home.none"))) + aside(more)
        )
