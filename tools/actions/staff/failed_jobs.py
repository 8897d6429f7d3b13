from domain.actions import Asker
from domain.conversations import BOT
from domain.policy import Rules
from domain.tasks import Brief, Cause, TaskKind, TaskState
from storage.jobs import Job
from storage.tables import Conversation, Message, Payout, Task
from storage.transaction import Tx
from tools.actions import tasks
from tools.actions.conversations import hand_over, owed
from tools.actions.conversations.sending import mark_failed
from tools.actions.desk import Desk
from tools.actions.tasks.refusals import StillOwed

AWAITED = ("turn", "notify", "deliver")


async def set_aside(desk: Desk, job: Job, error: str) -> None:
    """Give a job that keeps failing to staff, so that it is neither lost nor in the way of its key."""
    async with desk.db.write() as tx:
        if job.name == "deliver":
            await mark_failed(tx, job.args["message_id"])
        shown = await tx.get(Task, job.args.get("row_id", ""))
        if shown and shown.kind is TaskKind.FAILED_JOB and shown.state is TaskState.OPEN:
            return  # Slack is down. That one stays on App Home, and is chased.
        payout = await tx.get(Payout, job.args.get("payout_id", ""))
        # The thread may be just what Slack refuses, so a failed post is reported in the alerts channel.
        related = (
            None
            if job.name.startswith("slack.")
            else payout.conversation_id
            if payout
            else job.conversation_id
        )
        conversation = await tx.get(Conversation, related or "")
        brief = Brief(job=job.model_dump(mode="json"), detail=error[:500])
        asker = Asker(id=BOT, conversation_id=conversation and conversation.id)
        await tasks.open_task(tx, desk.rules, TaskKind.FAILED_JOB, brief, asker)


async def dismiss(tx: Tx, rules: Rules, task: Task) -> None:
    """Staff gave up on the job, so whoever waited for it now waits for a person."""
    job = Job.model_validate(task.brief.job)
    payout = await tx.get(Payout, job.args.get("payout_id", ""))
    if payout and payout.state.is_the_bots_move:
        raise StillOwed
    if job.name == "turn" and (message := await tx.get(Message, job.args["message_id"])):
        owed.note_turn(message, is_answered=False)
    if task.conversation_id and job.name in AWAITED:
        await hand_over(tx, rules, task.asker, Cause.SERVICE_DOWN)
