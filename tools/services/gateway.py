from collections.abc import AsyncIterator
from datetime import datetime
from enum import StrEnum
from typing import Protocol, runtime_checkable

from domain.money import Money
from domain.orders import Order, Units
from domain.value import Value


class PaymentState(StrEnum):
    UNPAID = "unpaid"
    PROCESSING = "processing"
    PAID = "paid"
    CANCELLED = "cancelled"
    UNKNOWN = "unknown"


class RefundState(StrEnum):
    PENDING = "pending"
    NEEDS_CUSTOMER = "needs_customer"
    """The gateway mails the customer for bank details, as after a konbini payment."""
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    UNKNOWN = "unknown"


class Refund(Value):
    operation_id: str
    """Also the idempotency key, and stored with the refund so that it can be found again."""
    amount: Money
    units: Units
    shipping: int = 0
    """The part of the amount that is the shipping fee."""


class GatewayRefund(Value):
    id: str
    operation_id: str | None
    """None for a refund that someone made without us."""
    amount: Money
    state: RefundState
    detail: str = ""
    made_at: datetime | None = None


class ListedRefund(Value):
    """With whatever the gateway knows of its order."""

    refund: GatewayRefund
    order_id: str | None = None
    payment_ids: tuple[str, ...] = ()
    """Each name that the refunded payment goes by."""


class Payment(Value):
    state: PaymentState
    amount: Money
    refunds: tuple[GatewayRefund, ...] = ()
    """All of them, failed ones too."""
    disputed: bool = False


class Gateway(Protocol):
    def owns(self, order: Order) -> bool:
        """Whether this order's payment is refunded here. With no owner, staff refund it."""

    async def payment(self, order: Order) -> Payment: ...

    async def refund(self, order: Order, refund: Refund) -> GatewayRefund: ...


@runtime_checkable
class ListsRefunds(Protocol):
    def refunds_since(self, since: datetime) -> AsyncIterator[ListedRefund]:
        """Anyone's refunds, on any order. Older ones may be among them."""
