from contextlib import suppress

from domain.faq import FaqResult
from domain.outcomes import Outcome, Say, to_person
from domain.requests import Intent
from domain.tasks import Cause
from graphs.dialogue.matter import TRIES, Dialogue
from graphs.understanding.model.faq_answer import write_answer
from graphs.understanding.passages import question_in
from tools.context import caller
from tools.faq import rag_search
from tools.services.errors import Unavailable


async def faq_agent(dialogue: Dialogue) -> list[Outcome]:
    """Questions, and messages that the reader could not place: the FAQ may know them."""
    if answer := await answer_from_faq(dialogue):
        return [answer]
    if dialogue.request.intent is Intent.FAQ:
        return [to_person(Cause.NO_ANSWER, detail=dialogue.words[:1000])]
    memory = dialogue.memory.model_copy(update={"misses": dialogue.memory.misses + 1})
    if memory.misses >= TRIES and not caller().is_staff:
        return [to_person(Cause.NOT_UNDERSTOOD)]
    return [Outcome(say=Say.NOT_UNDERSTOOD, remember=memory)]


async def answer_from_faq(dialogue: Dialogue) -> Outcome | None:
    me = caller()
    found = await _search(dialogue.words)
    if (chat := me.desk.services.chat) and found.hits and dialogue.request.intent is Intent.FAQ:
        with suppress(Unavailable):
            written = await write_answer(
                chat,
                dialogue.words,
                found.hits,
                dialogue.language,
                me.conversation_id,
                first_answers=found.answered,
            )
            return Outcome(say=Say.FAQ_ANSWER, text=written[0], entry=written[1]) if written else None
    return Outcome(say=Say.FAQ_ENTRY, entry=found.hits[0]) if found.answered else None


async def _search(words: str) -> FaqResult:
    """A story around the question can drown it, so the question is also tried alone."""
    found: FaqResult = await rag_search.ainvoke({"question": words})
    if found.answered or not (question := question_in(words)):
        return found
    alone: FaqResult = await rag_search.ainvoke({"question": question})
    # Without its story a question may seem to be about something else, so both must point at one entry.
    return alone if alone.answered and alone.hits[:1] == found.hits[:1] else found
