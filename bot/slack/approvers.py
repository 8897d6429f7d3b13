import asyncio

from bot.slack.api import SlackApi
from bot.slack.markup import is_group
from tools.actions.tasks.refusals import Refusal

# A click must be answered, and its modal opened, within three seconds.
LOOKUP_SECONDS = 2


class NotApprover(Refusal):
    pass


class ApproversUnknown(Refusal):
    """Slack did not say who is in a group."""


async def require_approver(api: SlackApi, approvers: tuple[str, ...], user: str) -> None:
    """Groups are read afresh every time, so leaving one takes effect at once."""
    if user in approvers:
        return
    groups = await asyncio.gather(
        *(
            api.attempt("usergroups.users.list", LOOKUP_SECONDS, usergroup=group)
            for group in filter(is_group, approvers)
        )
    )
    if not any(group and user in (group.get("users") or []) for group in groups):
        raise ApproversUnknown if any(group is None for group in groups) else NotApprover
