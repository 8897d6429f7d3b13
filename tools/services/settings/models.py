from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt, SecretStr, field_validator

from domain.value import Value

OPENAI_URL = "https://api.openai.com/v1"
DEFAULT_MODEL = "gpt-6-luna"


class OpenAISettings(Value):
    api_key: SecretStr | None = None
    base_url: str | None = None
    """Any OpenAI-compatible server, like `http://127.0.0.1:8080/v1`. It may need no key."""
    model: str = DEFAULT_MODEL
    reasoning_effort: Literal["none", "minimal", "low", "medium", "high", "xhigh", "max", "omit"] | None = (
        None
    )
    """Unset: the least that the model takes, if we know the model. `omit` never sends one."""
    embedding_model: str | None = None
    """For FAQ search. Unset: text-embedding-3-small at OpenAI, the local model elsewhere. Empty: local."""
    timeout_seconds: PositiveFloat = 20
    pause_seconds: NonNegativeFloat = 10
    """How long a server that failed is left alone."""
    output_tokens: PositiveInt = 1000
    """The longest answer to one call, reasoning included."""
    daily_budget_usd: NonNegativeFloat = 10
    """For chat calls, from midnight UTC."""
    input_usd_per_million: NonNegativeFloat | None = None
    cached_input_usd_per_million: NonNegativeFloat | None = None
    output_usd_per_million: NonNegativeFloat | None = None
    """Prices for a million tokens. Unset: OpenAI's for the model, if we know the model."""

    @field_validator("base_url")
    @classmethod
    def _is_web_address(cls, url: str | None) -> str | None:
        if url and not (urlsplit(url).scheme in ("http", "https") and urlsplit(url).hostname):
            raise ValueError("must look like https://host/v1")
        return url

    @property
    def is_set_up(self) -> bool:
        return bool(self.api_key or self.base_url)

    @property
    def address(self) -> str:
        return (self.base_url or OPENAI_URL).rstrip("/")

    @property
    def embeds_with(self) -> str | None:
        if not self.is_set_up:
            return None
        if self.embedding_model is None and self.address == OPENAI_URL:
            return "text-embedding-3-small"
        return self.embedding_model or None


class ReaderSettings(Value):
    embedding_model: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    """A model on the Hugging Face hub. Empty runs the reader on character n-grams."""
    examples: Path | None = None
    """The shop's own example phrases, added to ours."""
