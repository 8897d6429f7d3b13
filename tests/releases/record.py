"""Stores a shop for every later version to open: `python -m tests.releases.record NAME`."""

import asyncio
import sys
from datetime import timedelta
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from bot.sandbox.stage import open_stage
from domain.news import CustomerWrote
from tests.shop import CUSTOMER, DELIVERED, ON_ITS_WAY, open_shop
from tools.actions.turns.inbox import receive
from tools.imports.faq import load_faq


async def record(name):
    async with open_stage() as stage:
        async with open_shop(stage=stage) as shop:
            await shop.orders(
                {"order_id": "1", "item": "Camera", "price": 62000, **DELIVERED},
                {"order_id": "2", "email": "ren@example.com", **DELIVERED},
                {"order_id": "3", "email": "mio@example.com", **DELIVERED},
                {
                    "order_id": "4",
                    "email": "sora@example.com",
                    "tracking_number": "412345670021",
                    **ON_ITS_WAY,
                },
            )
            await shop.customer("The camera in order #1 is defective. Refund please.", "yes")
            await shop.customer(
                "I changed my mind and want to return my kettle", "yes", thread=2, sender="ren@example.com"
            )
            await shop.customer(
                "My kettle arrived broken. Refund please.", thread=3, sender="mio@example.com"
            )
            await shop.carrier("遅延", "4")
            await shop.wait(timedelta(minutes=1))
            await load_faq(shop.bot.desk.db, [{"question": "How much is shipping?", "answer": "It is ¥550."}])
            await shop.bot.desk.db.jobs.stop(5)
            unanswered = {"email": CUSTOMER, "verified": True, "text": "How much is shipping?"}
            await receive(
                shop.bot.desk,
                CustomerWrote(id="relay:last", source="relay", refs=("relay:last",), **unanswered),
            )
        with ZipFile(Path(__file__).with_name(f"{name}.zip"), "x", ZIP_DEFLATED) as archive:
            for path in stage.folder.glob("*.db"):
                archive.write(path, path.name)


if __name__ == "__main__":
    asyncio.run(record(sys.argv[1]))
