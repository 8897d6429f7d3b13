"""The one HTTP server: Slack, webhooks, health and metrics."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST
from sqlalchemy.exc import SQLAlchemyError

from bot import hooks
from bot.wiring import Bot
from domain.value import Mistake

DATABASE_SECONDS = 2


class Routes:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot

    async def hook(self, request: web.Request) -> web.Response:
        started = time.monotonic()
        response = await hooks.accept(self._bot.desk, request)
        self._bot.metrics.acknowledged(request.match_info["name"], time.monotonic() - started)
        return response

    async def alive(self, _: web.Request) -> web.Response:
        """What a restart would mend."""
        return _verdict(workers=self._bot.desk.db.jobs.is_running)

    async def ready(self, _: web.Request) -> web.Response:
        """Whether a message sent now would be stored and answered."""
        bot = self._bot
        return _verdict(
            workers=bot.desk.db.jobs.is_running,
            database=await self._database_takes_writes(),
            slack=bot.slack.is_connected,
        )

    async def metrics(self, _: web.Request) -> web.Response:
        return web.Response(
            body=await self._bot.metrics.render(), headers={"Content-Type": CONTENT_TYPE_LATEST}
        )

    async def _database_takes_writes(self) -> bool:
        """A full disk or a stuck lock still answers reads."""
        try:
            async with asyncio.timeout(DATABASE_SECONDS):
                await self._bot.desk.db.probe()
        except (SQLAlchemyError, OSError):
            return False
        return True


@asynccontextmanager
async def serve(bot: Bot) -> AsyncIterator[str]:
    """Yields its address. Leaving closes the port first, and lets requests under way finish."""
    settings, routes = bot.settings.server, Routes(bot)
    app = web.Application(client_max_size=settings.body_bytes)
    app.add_routes(
        [
            web.post("/slack/events", bot.slack.handle),
            web.post("/hooks/{name}", routes.hook),
            web.get("/healthz", routes.alive),
            web.get("/readyz", routes.ready),
            web.get("/metrics", routes.metrics),
        ]
    )
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=5)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, settings.host, settings.port, backlog=1024).start()
        except OSError as error:
            raise Mistake(f"Cannot listen on {settings.host}:{settings.port}: {error.strerror}") from None
        yield f"http://{settings.host}:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()


def _verdict(**checks: bool) -> web.Response:
    return web.json_response(checks, status=200 if all(checks.values()) else 503)
