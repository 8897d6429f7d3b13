import asyncio

from domain.news import CustomerWrote
from storage.jobs import WORKERS, Lane
from tests.shop import CUSTOMER, DELIVERED, open_shop
from tools.actions.turns.inbox import take_in


def wrote(email, text):
    return CustomerWrote(id=email, source="relay", refs=(email,), email=email, verified=True, text=text)


async def test_a_finished_reply_is_sent_while_other_turns_fill_every_worker(database_url, monkeypatch):
    async with open_shop(database_url) as shop:
        await shop.orders({"order_id": "801", **DELIVERED})
        desk, read, release = shop.bot.desk, shop.bot.reader.read, asyncio.Event()

        async def slow_for_greetings(text, *rest):
            if text == "Hello, how are you?":
                await release.wait()
            return await read(text, *rest)

        monkeypatch.setattr(shop.bot.reader, "read", slow_for_greetings)
        async with desk.db.write() as tx:
            await take_in(tx, desk.rules, wrote(CUSTOMER, "Where is order 801?"))
            for number in range(WORKERS[Lane.CUSTOMER]):
                await take_in(tx, desk.rules, wrote(f"other{number}@example.com", "Hello, how are you?"))
        try:
            sent = await shop.stage.slack.until(lambda: list(desk.services.mailer.sent), 120)
        finally:
            release.set()
    assert [mail.to for mail in sent] == [CUSTOMER]
