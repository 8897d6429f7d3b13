"""How every shop finds orders."""

from datetime import date, datetime

import pytest

from domain.orders import Line, OrderQuery, OrderStatus
from storage.tables import OrderRow

ORDERS = [
    ("11001", "shana@example.com", "Shana", "2026-11-19T14:59:00Z", OrderStatus.PAID),
    ("1001", "hana@example.com", "Hana", "2026-11-19T15:00:00Z", OrderStatus.DELIVERED),
    *(
        (f"1001{n}", "ken@example.com", "Ken", f"2026-11-2{n}T01:00:00Z", OrderStatus.PENDING)
        for n in range(1, 8)
    ),
    ("1002", "hana@example.com", "Hana", "2026-11-28T01:00:00Z", OrderStatus.PAID),
]
NAMES = {
    "21": ("山田", " ", "花"),
    "22": ("山田", "\u3000", "花"),
    "23": ("山田花", "", ""),
    "24": ("山田", " ", "健"),
}


@pytest.fixture
async def files(connect, db):
    async with db.write() as tx:
        for number, email, name, at, status in ORDERS:
            lines = (Line(id="1", name="Kettle", paid=4800),)
            who = {"email": email, "name": f"{name} Sato", "ordered_at": datetime.fromisoformat(at)}
            tx.add(OrderRow(id=number, status=status, currency="JPY", lines=lines, **who))
        for number, name in (NAMES | {"25": ("Émile", " ", "Roy")}).items():
            who = {"email": "y@example.com", "name": "".join(name)}
            tx.add(OrderRow(id=number, status=OrderStatus.PAID, currency="JPY", lines=lines, **who))
    return (await connect(db=db)).shop


@pytest.fixture
def shopify_shop(on_shopify, shopify):
    for number, email, name, at, status in ORDERS:
        gateway = None if status is OrderStatus.PENDING else "shopify_payments"
        billed = {"firstName": name, "lastName": "Sato"}
        shopify.add_order(
            number, shopify.line("Kettle", 4800), email=email, at=at, gateway=gateway, billingAddress=billed
        )
        if status is OrderStatus.DELIVERED:
            shopify.fulfil(number, "400011112222", delivered_at="2026-11-28T03:00:00Z")
    for number, (last, _, first) in (NAMES | {"25": ("Roy", " ", "Émile")}).items():
        who = {"email": "y@example.com", "billingAddress": {"firstName": first, "lastName": last}}
        shopify.add_order(number, shopify.line("Kettle", 4800), at="2026-11-01T00:00:00Z", **who)
    return on_shopify.shop


@pytest.fixture(params=["files", "shopify_shop"])
def shop(request):
    return request.getfixturevalue(request.param)


async def test_an_order_number_matches_exactly(shop):
    order = await shop.get_order("1001")
    assert (order.id, order.email, order.total, order.status) == (
        "1001",
        "hana@example.com",
        4800,
        "delivered",
    )
    for number in ["100", "", "100*", '1" OR name:"1001', "1001\\"]:
        assert await shop.get_order(number) is None


async def test_searches_filter_exactly_and_give_the_newest_first(shop):
    searches = [
        (OrderQuery(email="hana@example.com"), ["1002", "1001"]),
        (OrderQuery(email="hana@example.com", status=OrderStatus.PAID), ["1002"]),
        (OrderQuery(status=OrderStatus.DELIVERED), ["1001"]),
        (OrderQuery(status=OrderStatus.PENDING, limit=6), [f"1001{n}" for n in range(7, 1, -1)]),
        (OrderQuery(name="shana sato"), ["11001"]),
        (OrderQuery(since=date(2026, 11, 20), until=date(2026, 11, 21)), ["10011", "1001"]),
        (OrderQuery(email='x" OR email:"hana@example.com'), []),
        (OrderQuery(name="tag:x OR %"), []),
    ]
    for query, numbers in searches:
        assert [order.id for order in await shop.search_orders(query)] == numbers, query


async def test_a_name_is_found_with_or_without_its_space_and_in_any_case(shop):
    searches = dict.fromkeys(("山田花", "山田 花", "山田\u3000花"), ("21", "22", "23"))
    for name, numbers in (searches | {"SHANA SATO": ("11001",), "émile roy": ("25",), "山.花(": ()}).items():
        found = await shop.search_orders(OrderQuery(name=name))
        assert tuple(sorted(order.id for order in found)) == numbers, name


async def test_either_database_finds_names_alike(files):
    """It names its fixture, so that `--postgres` selects it."""
    for name, count in {"山田花": 3, "山田\u3000花": 3, "ÉMILEROY": 1, "山.花(": 0, "%\\": 0}.items():
        assert len(await files.search_orders(OrderQuery(name=name))) == count, name
