from domain.value import Value


class FaqEntry(Value):
    id: str
    question: str
    answer: str
    url: str | None = None


class FaqResult(Value):
    hits: tuple[FaqEntry, ...]
    """The best entries, first to last. Search finds some even for nonsense."""
    answered: bool
    """Whether the first hit is good enough to give to a customer."""
    near: int = 0
    """How many of the first hits are close enough to be offered by their titles."""
