from types import SimpleNamespace

from bot.slack.cards.facts import particulars
from bot.slack.words import Words
from domain.actions import Asker
from domain.tasks import TaskKind
from storage.tables import Conversation
from tests.shop import ON_ITS_WAY, open_shop
from tools.actions.order_edits import run_errand
from tools.actions.orders import get_order
from tools.actions.proposals.offers import address_change

ADDRESS, NAME = "〒530-0001 大阪府大阪市北区梅田2-4-9", "山田 太郎"


async def readdress(shop, order_id, recipient):
    action = address_change(await get_order(shop.bot.desk, order_id), ADDRESS, recipient).action
    await shop.customer("Hello")
    conversation, *_ = await shop.rows(Conversation)
    await run_errand(
        shop.bot.desk, f"op-{order_id}", action, Asker(id="customer", conversation_id=conversation.id)
    )
    await shop.bot.idle()


async def test_the_shop_is_given_the_recipient():
    async with open_shop() as shop:
        await shop.orders({"order_id": "1", "status": "paid"})
        await readdress(shop, "1", NAME)
        assert (shop.world.books.addresses, shop.world.books.recipients) == ({"1": ADDRESS}, {"1": NAME})


async def test_the_carrier_is_given_the_recipient():
    async with open_shop() as shop:
        await shop.orders({"order_id": "1", "tracking_number": "412345678903", **ON_ITS_WAY})
        await shop.carrier("持戻（住所不明）", "1")
        await readdress(shop, "1", NAME)
        assert NAME in str(shop.world.carrier.enquiries["op-1"])


async def test_a_shop_that_changes_only_addresses_leaves_a_recipient_to_staff():
    def plug_in(services, db):
        methods = ("get_order", "search_orders", "change_address")
        return {"shop": SimpleNamespace(**{name: getattr(services.shop, name) for name in methods})}

    async with open_shop(services=plug_in) as shop:
        await shop.orders({"order_id": "1", "status": "paid"}, {"order_id": "2", "status": "paid"})
        await readdress(shop, "1", NAME)
        await readdress(shop, "2", None)
        [chore] = await shop.open_tasks(TaskKind.CHORE)
        assert shop.world.books.addresses == {"2": ADDRESS}
        words = Words("ja", shop.bot.desk.rules.hours.timezone)
        assert words.fact("recipient", NAME) in particulars(words, chore.brief.actions[0])
