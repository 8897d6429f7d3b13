from collections import defaultdict
from collections.abc import AsyncIterator
from datetime import datetime
from itertools import chain

from domain.orders import Order
from tools.services.errors import Refused
from tools.services.gateway import GatewayRefund, ListedRefund, Payment, PaymentState, Refund, RefundState
from tools.services.simulated.shop import Books


class SimulatedGateway:
    def __init__(self, books: Books) -> None:
        self._books = books
        self._refunds: defaultdict[str, dict[str, GatewayRefund]] = defaultdict(dict)

    @property
    def refunds(self) -> list[GatewayRefund]:
        return list(chain.from_iterable(made.values() for made in self._refunds.values()))

    def owns(self, order: Order) -> bool:
        return order.gateway != "manual"

    async def payment(self, order: Order) -> Payment:
        return Payment(
            state=PaymentState.PAID if self._was_paid(order) else PaymentState.UNPAID,
            amount=order.money(order.total),
            refunds=tuple(self._refunds[order.id].values()),
        )

    async def refund(self, order: Order, refund: Refund) -> GatewayRefund:
        made = self._refunds[order.id]
        if refund.operation_id not in made:
            refunded = sum(earlier.amount.minor for earlier in made.values())
            if not self._was_paid(order) or refund.amount.minor > order.total - refunded:
                raise Refused("simulated", "the refund is more than what remains of the payment")
            made[refund.operation_id] = GatewayRefund(
                id=f"re_{order.id}_{len(made) + 1}",
                operation_id=refund.operation_id,
                amount=refund.amount,
                state=RefundState.SUCCEEDED,
            )
        return made[refund.operation_id]

    async def refunds_since(self, since: datetime) -> AsyncIterator[ListedRefund]:
        for order_id, made in list(self._refunds.items()):
            for refund in list(made.values()):
                yield ListedRefund(refund=refund, order_id=order_id)

    def _was_paid(self, order: Order) -> bool:
        return self._books.cancelled.get(order.id, order).is_paid
