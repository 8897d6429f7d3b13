"""Calls go down; anything going up is a job. These reach the Notification agent."""

from domain.actions import Action, Asker
from domain.orders import Order
from domain.outcomes import Event, Outcome
from domain.policy import Rules
from storage.jobs import Job
from storage.transaction import Tx
from tools.actions.conversations import with_customer


def emit(tx: Tx, event: Event) -> None:
    """An event's id is told once, however often it is emitted."""
    tx.defer(
        Job(
            name="notify",
            key=f"conversation:{event.conversation_id}",
            args={"event": event.model_dump(mode="json", exclude_defaults=True)},
            once=f"event:{event.id}",
        )
    )


async def report_back(
    tx: Tx,
    rules: Rules,
    event_id: str,
    asker: Asker,
    action: Action,
    outcome: Outcome,
    *,
    also_to: Order | None = None,
) -> None:
    """Tell whoever asked. When that was staff, `also_to` tells the order's customer too."""
    assert asker.conversation_id
    event = Event(
        id=event_id,
        conversation_id=asker.conversation_id,
        outcomes=(outcome,),
        intent=action.intent,
        for_staff=asker.is_staff,
        proactive=asker.case_id is not None,
    )
    emit(tx, event)
    if asker.is_staff and also_to:
        theirs = await with_customer(tx, rules, also_to, asker.conversation_id)
        changes = {
            "id": f"{event_id}:customer",
            "conversation_id": theirs.id,
            "for_staff": False,
            "proactive": True,
        }
        emit(tx, event.model_copy(update=changes))
