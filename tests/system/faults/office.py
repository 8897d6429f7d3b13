"""The shop's engineer, who runs commands beside the bot."""

import asyncio

from tests.system.shop import export


class Office:
    def __init__(self, world, shop, purchases):
        self._world, self._shop = world, shop
        self._orders = {each.order_id: each for each in purchases}
        self._waiting, self._corrected, self._one_import = [], [], asyncio.Lock()

    async def correct(self, purchase):
        """Returns once it is imported. Corrections that wait together share a file."""
        if purchase.payment_id != self._orders[purchase.order_id].payment_id:
            self._world.stripe.add_payment(purchase.payment_id, purchase.price * 5)
        self._orders[purchase.order_id] = purchase
        self._waiting.append(purchase)
        async with self._one_import:
            if batch := list(dict.fromkeys(self._waiting)):
                self._waiting.clear()
                self._corrected += batch
                self._world.tally["orders changed by an import"] += len(batch)
                await self._import(batch)

    async def back_up(self):
        return (await self._until_it_works("backup")).strip()

    async def restore(self, file):
        """As the manual says: restore, import the newer orders, reconcile."""
        await self._until_it_works("restore", "--force", file)
        if self._corrected:
            await self._import(dict.fromkeys(self._corrected))
        found = await self._until_it_works("reconcile", "--json")
        self._world.tally["restores"] += 1
        self._world.tally["refunds recorded by reconcile"] += len(found.splitlines())

    async def _import(self, purchases):
        await self._until_it_works("import", "orders", str(export(purchases, self._shop.folder / "new.csv")))

    async def _until_it_works(self, *arguments):
        """The database may be down, Stripe may fail, and a stopped worker seems alive for some seconds."""
        for _ in range(40):
            process = self._shop.launch(*arguments)
            if await process.exit_status() == 0:
                return process.output
            await asyncio.sleep(1)
        raise AssertionError(f"{arguments} keeps failing: {process.output} {process.log}")
