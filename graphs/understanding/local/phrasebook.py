"""The example phrases that the classifier learns from: ours, and the shop's."""

import re
from dataclasses import dataclass
from pathlib import Path

from domain.requests import Intent
from domain.value import Mistake

_OURS = Path(__file__).parents[1] / "languages"
_HEADING = re.compile(r"\[\s*(\w+)\s*(?::\s*(\w+)\s*)?\]")
_TEACHABLE = [intent for intent in Intent if intent is not Intent.YES]
_MOST_PHRASES = 5000


@dataclass(frozen=True)
class Example:
    intent: Intent
    group: str
    """Keeps unlike phrases of one intent apart. The name of a `Topic` also sets that topic."""
    text: str


def load_examples(shops_own: Path | None) -> list[Example]:
    paths = [*sorted(_OURS.glob("*/*.txt")), *([shops_own] if shops_own else [])]
    return [example for path in paths for example in _read(path)]


def _read(path: Path) -> list[Example]:
    try:
        lines = path.read_text("utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise Mistake(f"Save {path} as UTF-8.") from None
    except OSError as error:
        raise Mistake(f"Cannot read the example phrases in {path}: {error.strerror}.") from None
    examples = []
    heading = None
    for number, line in enumerate(map(str.strip, lines), 1):
        if match := _HEADING.fullmatch(line.lower()):
            if match[1] not in _TEACHABLE:
                raise Mistake(f"{path}, line {number}: {line} is not one of {', '.join(_TEACHABLE)}.")
            heading = Intent(match[1]), match[2] or ""
        elif line and not line.startswith("# "):
            if not heading:
                raise Mistake(f"{path}, line {number}: put a heading such as [refund] above this phrase.")
            examples.append(Example(*heading, line))
    if len(examples) > _MOST_PHRASES:
        raise Mistake(f"{path} has {len(examples)} phrases; the limit is {_MOST_PHRASES}.")
    return examples
