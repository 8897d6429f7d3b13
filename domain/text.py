import json
from typing import TypeVar, cast

Json = TypeVar("Json")


def storable(parsed: Json) -> Json:
    """JSON can spell half an emoji, as a sender that cuts a text short does. No database takes that."""
    return cast("Json", json.loads(json.dumps(parsed, ensure_ascii=False).encode(errors="replace")))
