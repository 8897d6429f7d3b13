"""What the payout code relies on, for every gateway. Each world has one order of ¥12,000, paid."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from uuid import uuid4

import pytest

from domain.money import Money
from domain.orders import Line, Order, OrderStatus
from tests.fakes.server import FAULTS, FakeServer, Fault
from tests.fakes.stripe_mock import StripeMock, launch
from tools.services.errors import OutcomeUnknown, Refused, Unavailable
from tools.services.gateway import Gateway, PaymentState, Refund, RefundState

ORDER = Order(
    id="1001",
    email="hana@example.com",
    status=OrderStatus.PAID,
    lines=(Line(id="1", name="Kettle", paid=12000),),
)


@dataclass
class World:
    gateway: Gateway
    order: Order
    server: FakeServer
    refunded: Callable
    """From the service's side."""
    refund_by_hand: Callable
    disputed_order: Callable


def awaitable(act):
    async def call(*arguments):
        return act(*arguments)

    return call


def paid_by(payment_id):
    return ORDER.model_copy(update={"payment_id": payment_id})


async def stripe_gateway(connect, server):
    environment = {"STRIPE_API_KEY": server.api_key, "STRIPE_API_URL": server.url}
    return (await connect(environment, payments={"provider": "stripe"})).gateways["stripe"]


async def stripe_world(connect, stripe, payment_id):
    order = paid_by(stripe.add_payment(payment_id, 12000))
    return World(
        await stripe_gateway(connect, stripe),
        order,
        stripe,
        awaitable(stripe.refunded),
        awaitable(lambda amount: stripe.refund_by_hand(payment_id, amount)),
        awaitable(lambda: stripe.dispute(payment_id) or order),
    )


@pytest.fixture
async def stripe_intent(connect, stripe):
    return await stripe_world(connect, stripe, "pi_1")


@pytest.fixture
async def stripe_charge(connect, stripe):
    return await stripe_world(connect, stripe, "ch_1")


@pytest.fixture(scope="module")
def mock_port():
    with launch() as node:
        yield int(node.stdout.readline())


@pytest.fixture
async def stripe_stateful_mock(connect, mock_port):
    async with StripeMock(mock_port) as mock:

        async def charged(token):
            charge = await mock.direct.post(
                "/v1/charges", data={"amount": 12000, "currency": "jpy", "source": token}
            )
            return paid_by(charge.json()["id"])

        async def refunded():
            return (await mock.direct.get(f"/v1/charges/{order.payment_id}")).json()["amount_refunded"]

        async def disputed():
            troubled = await charged("tok_createDispute")
            while not (await mock.direct.get(f"/v1/charges/{troubled.payment_id}")).json()["dispute"]:
                pass  # The mock opens the dispute just after it answers.
            return troubled

        def by_hand(amount):
            return mock.direct.post("/v1/refunds", data={"charge": order.payment_id, "amount": amount})

        order = await charged("tok_visa")
        yield World(await stripe_gateway(connect, mock), order, mock, refunded, by_hand, disputed)


@pytest.fixture
async def shopify_checkout(on_shopify, shopify):
    stored = shopify.add_order("1001", shopify.line("Kettle", 12000))
    order = await on_shopify.shop.get_order("1001")
    return World(
        on_shopify.gateways["shopify"],
        order,
        shopify,
        awaitable(shopify.refunded),
        awaitable(lambda amount: shopify.add_refund("1001", amount)),
        awaitable(lambda: stored["disputes"].append({"id": "1"}) or order),
    )


@pytest.fixture(params=["stripe_intent", "stripe_charge", "stripe_stateful_mock", "shopify_checkout"])
def world(request):
    return request.getfixturevalue(request.param)


def refund_of(amount, currency="JPY"):
    return Refund(operation_id=str(uuid4()), amount=Money(amount, currency), units={})


def test_a_gateway_owns_its_payment_and_no_other(world):
    assert world.gateway.owns(world.order)
    assert not world.gateway.owns(world.order.model_copy(update={"gateway": "manual"}))
    assert not world.gateway.owns(ORDER)


async def test_a_fresh_payment_is_paid_and_clean(world):
    payment = await world.gateway.payment(world.order)
    assert (payment.state, payment.amount) == (PaymentState.PAID, Money(12000, "JPY"))
    assert (payment.refunds, payment.disputed) == ((), False)


async def test_a_refund_is_found_again_by_its_operation(world):
    refund = refund_of(3000)
    made = await world.gateway.refund(world.order, refund)
    assert (made.operation_id, made.amount, made.state) == (
        refund.operation_id,
        refund.amount,
        RefundState.SUCCEEDED,
    )
    assert (await world.gateway.payment(world.order)).refunds == (made,)
    assert await world.refunded() == 3000


async def test_one_operation_pays_once_and_two_pay_twice(world):
    refund = refund_of(3000)
    assert await world.gateway.refund(world.order, refund) == await world.gateway.refund(world.order, refund)
    await world.gateway.refund(world.order, refund_of(3000))
    assert await world.refunded() == 6000


async def test_a_refund_made_by_hand_has_no_operation(world):
    await world.refund_by_hand(500)
    (refund,) = (await world.gateway.payment(world.order)).refunds
    assert (refund.operation_id, refund.amount) == (None, Money(500, "JPY"))


@pytest.mark.parametrize("amount", [(12001, "JPY"), (3000, "USD")])
async def test_more_than_was_paid_or_another_currency_is_refused(world, amount):
    with pytest.raises(Refused):
        await world.gateway.refund(world.order, refund_of(*amount))
    assert await world.refunded() == 0


async def test_a_dispute_is_reported(world):
    assert (await world.gateway.payment(await world.disputed_order())).disputed


async def test_a_service_that_is_down_is_unavailable_and_pays_nothing(world):
    world.server.fail(Fault.SERVER_ERROR, times=None)
    with pytest.raises(Unavailable):
        await world.gateway.refund(world.order, refund_of(3000))
    assert await world.refunded() == 0


@pytest.mark.parametrize("fault", FAULTS)
async def test_looking_before_paying_pays_once_whichever_call_fails(world, fault):
    async def pay(refund):
        made = (await world.gateway.payment(world.order)).refunds
        if refund.operation_id not in {each.operation_id for each in made}:
            await world.gateway.refund(world.order, refund)

    before = len(world.server.calls)
    await pay(refund_of(100))
    calls = len(world.server.calls) - before
    for at in range(1, calls + 1):
        refund = refund_of(100)
        world.server.fail(fault, at=at)
        with suppress(OutcomeUnknown):
            await pay(refund)
        await pay(refund)
        assert await world.refunded() == 100 + 100 * at
    assert sum(call.fault is fault for call in world.server.calls) == calls


@pytest.mark.parametrize("world", ["stripe_intent", "stripe_charge", "shopify_checkout"], indirect=True)
async def test_refunds_are_listed_with_their_order_or_payment_whoever_made_them(world):
    ours = await world.gateway.refund(world.order, refund_of(1000))
    await world.refund_by_hand(2000)

    listed = [each async for each in world.gateway.refunds_since(datetime(2020, 1, 1, tzinfo=UTC))]

    made = {(each.refund.operation_id, each.refund.amount.minor) for each in listed}
    assert made == {(ours.operation_id, 1000), (None, 2000)}
    assert all(each.order_id == "1001" or world.order.payment_id in each.payment_ids for each in listed)
    assert [each async for each in world.gateway.refunds_since(datetime(2100, 1, 1, tzinfo=UTC))] == []
