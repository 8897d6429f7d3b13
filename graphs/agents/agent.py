from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from domain.outcomes import Outcome
from domain.requests import Intent
from graphs.dialogue.matter import Matter
from graphs.understanding.declarations import Declared

Handler = Callable[[Matter], Awaitable[list[Outcome]]]


@dataclass
class Agent:
    name: str
    handlers: dict[Declared, Handler] = field(default_factory=dict)

    def handles(
        self, intent: Intent, description: str, *, name: str = "", **more: Any
    ) -> Callable[[Handler], Handler]:
        """Declares a request. Its name is its intent's, unless several requests share that."""

        def declare(handler: Handler) -> Handler:
            self.handlers[
                Declared(name=name or intent.value, intent=intent, description=description, **more)
            ] = handler
            return handler

        return declare
