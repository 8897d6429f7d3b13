"""One message in, typed requests out: by rules if they suffice, else by the model, else locally."""

from domain.requests import Intent, Reading, Request, Situation, Slot
from graphs.understanding.answers import read_hesitation, read_stock_answer
from graphs.understanding.corrections import read_correction
from graphs.understanding.details import ABOUT_NO_ORDER
from graphs.understanding.escalation import escalated
from graphs.understanding.local.phrasebook import load_examples
from graphs.understanding.local.reader import LocalReader
from graphs.understanding.parsing.mail import clean, language_of, reply_subject
from graphs.understanding.parsing.order_ids import find_order_ids
from graphs.understanding.slots import read_slot_answer
from tools.services.errors import Unavailable
from tools.services.models import ChatModel, Embedder
from tools.services.settings.models import ReaderSettings


class Reader:
    def __init__(self, settings: ReaderSettings, embedder: Embedder | None, chat: ChatModel | None) -> None:
        examples = load_examples(settings.examples)
        self._local = LocalReader(examples, embedder if settings.embedding_model else None)
        self._chat = chat

    async def warm_up(self) -> None:
        """Spares the first customer the wait. Behind a chat model, the local reader loads only if needed."""
        if not self._chat:
            await self._local.warm_up()

    async def read(self, text: str, situation: Situation) -> Reading:
        words = clean(text)
        requests, failure = _by_rules(words, situation), None
        if not requests and self._chat:
            from graphs.understanding.model.prompt import read_with_model

            try:
                requests = await read_with_model(self._chat, words, situation)
            except Unavailable as error:
                failure = str(error)
        if not requests:
            requests = await self._local.read(words, situation)
        if situation.asked is not Slot.ORDER:
            requests = _under_subject(requests, reply_subject(text))
        return Reading(
            requests=tuple(requests) if situation.from_staff else escalated(requests, words),
            language=language_of(words, situation.language),
            model_failure=failure,
            harmless={each.intent for each in requests}
            <= {Intent.SMALLTALK, Intent.YES, Intent.ORDER_STATUS, Intent.PAYMENT_STATUS},
        )


def _by_rules(words: str, situation: Situation) -> list[Request]:
    if not words:
        return [Request(intent=Intent.OTHER)]
    for read in (read_stock_answer, read_correction, read_hesitation, read_slot_answer):
        if answer := read(words, situation):
            return [answer]
    return []


def _under_subject(requests: list[Request], subject: str) -> list[Request]:
    """A reply that names no order is about the one in its subject."""
    named = find_order_ids(subject)
    if len(named) != 1 or any(request.order_id for request in requests):
        return requests
    return [
        request if request.intent in ABOUT_NO_ORDER else request.model_copy(update={"order_id": named[0]})
        for request in requests
    ]
