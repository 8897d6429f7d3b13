"""Where the ledger and the gateway disagree."""

from enum import StrEnum

from domain.money import Money
from domain.value import Value


class Mismatch(StrEnum):
    # The ledger now says what the gateway did.
    UNRECORDED = "unrecorded"
    PAID = "paid"
    OTHER_SUM = "other_sum"
    FAILED = "failed"
    # Only a person can settle these.
    NO_ORDER = "no_order"
    MISSING = "missing"
    UNREADABLE = "unreadable"

    @property
    def is_recorded(self) -> bool:
        return self not in (Mismatch.NO_ORDER, Mismatch.MISSING, Mismatch.UNREADABLE)


class Difference(Value):
    kind: Mismatch
    order_id: str
    in_ledger: Money | None = None
    at_gateway: Money | None = None
    reference: str = ""
    """The gateway's id of the refund, or its reason for not showing the payment."""
