"""Webhooks, health and metrics, from the other end of the connection."""

import hmac
import json
import time

import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import text

from bot.sandbox.slack import ALERTS
from tests.fakes.server import Fault
from tests.system.mail import body_of
from tests.system.shop import HANA, Purchase, broken, days_ago, said_in

SECRET = "relay-secret"
HOOKS = ("relay", "zendesk", "chatwoot", "stripe", "aftership")
KETTLE = Purchase("1001", 4_800)


def relayed(text, *, post_id="form-1", age=0):
    post = {"id": post_id, "conversation": "chat-1", "email": HANA, "text": text, "verified": True}
    body, at = json.dumps(post).encode(), int(time.time() - age)
    signature = hmac.new(SECRET.encode(), f"{at}.".encode() + body, "sha256").hexdigest()
    return {"X-Madoguchi-Timestamp": str(at), "X-Madoguchi-Signature": f"sha256={signature}"}, body


async def metrics(shop):
    families = text_string_to_metric_families((await shop.get("/metrics"))[1])
    samples = (sample for family in families for sample in family.samples)
    return {(each.name.removeprefix("madoguchi_"), *each.labels.values()): each.value for each in samples}


async def test_a_relayed_post_is_answered_by_mail_once_however_often_it_is_replayed(open_shop, smtp, stripe):
    shop = await open_shop(smtp, sold=[KETTLE], RELAY_WEBHOOK_SECRET=SECRET)

    for post in [relayed(broken("1001"))] * 2 + [relayed("yes", post_id="form-2")] * 2:
        assert await shop.post("/hooks/relay", *post) == 200

    offer, done = map(body_of, smtp.mails)
    assert "we can refund ¥4,800" in offer
    assert "We have refunded ¥4,800" in done
    assert stripe.refunded() == 4_800


async def test_a_forged_stale_or_oversized_webhook_changes_nothing(
    open_shop, slack, stripe, zendesk, chatwoot, aftership
):
    shop = await open_shop(
        zendesk, chatwoot, aftership, CARRIER_PROVIDER="aftership", RELAY_WEBHOOK_SECRET=SECRET
    )
    for helpdesk in (zendesk, chatwoot):
        helpdesk.webhook_url = None
        helpdesk.customer_writes("Where is my order?")
    old = {
        "relay": relayed("Hello", age=3600),
        "zendesk": zendesk.signed(zendesk.events[0], age=3600),
        "chatwoot": chatwoot.signed(chatwoot.events[0], age=3600),
        "stripe": stripe.signed({"id": "evt_1"}, at=time.time() - 3600),
    }
    fresh = {
        "relay": relayed("Hello"),
        "zendesk": zendesk.signed(zendesk.events[0]),
        "chatwoot": chatwoot.signed(chatwoot.events[0]),
        "stripe": stripe.signed({"id": "evt_1"}),
        "aftership": aftership.scan("400011112222", "Exception_013"),
    }

    for name, (headers, body) in fresh.items():
        assert await shop.post(f"/hooks/{name}", headers, body + b" ") == 401, name
        assert await shop.post(f"/hooks/{name}", {}, body) == 401, name
        assert await shop.post(f"/hooks/{name}", headers, b" " * 1_000_001) == 413, name
    for name, request in old.items():
        assert await shop.post(f"/hooks/{name}", *request) == 401, name
    assert await shop.post("/slack/events", {}, b'{"type": "event_callback", "event": {}}') == 401
    assert slack.messages() == []

    assert [await shop.post(f"/hooks/{name}", *request) for name, request in fresh.items()] == [200] * 5
    answered = len(slack.messages())
    for name, request in fresh.items():
        await shop.post(f"/hooks/{name}", *request)
    assert len(slack.messages()) == answered > 0


async def test_a_hook_without_a_secret_is_off(open_shop, zendesk, chatwoot, aftership):
    secretless = {f"{name.upper()}_WEBHOOK_SECRET": None for name in HOOKS}
    shop = await open_shop(zendesk, chatwoot, aftership, CARRIER_PROVIDER="aftership", **secretless)

    assert [await shop.post(f"/hooks/{name}", *relayed("Hello")) for name in HOOKS] == [404] * 5


async def test_a_parcel_that_aftership_calls_lost_is_resent_once(open_shop, shopify, aftership, slack):
    shopify.add_order("1001", shopify.line("Kettle", 4_800), at=days_ago(2))
    shopify.fulfil("1001", "400011112222", at=days_ago(1))
    providers = {"SHOP_PROVIDER": "shopify", "PAYMENTS_PROVIDER": "shopify", "CARRIER_PROVIDER": "aftership"}
    shop = await open_shop(shopify, aftership, **providers)
    aftership.scan("400011112222", "InTransit_001", at=days_ago(1))
    await shop.bot.poll()
    await shop.settle()
    assert slack.messages() == []

    shopify.fail(Fault.LOST_RESPONSE, on="CompleteDraft")
    for _ in range(2):
        lost = aftership.scan("400011112222", "Exception_013", at=days_ago(0))
        assert await shop.post("/hooks/aftership", *lost) == 200

    (replacement,) = set(shopify.orders) - {"1001"}
    assert any(call.fault for call in shopify.calls)
    assert (len(slack.messages(ALERTS)), shopify.refunded()) == (1, 0)
    (entry,) = await shop.ledger()
    assert (entry["kind"], entry["state"], entry["reference"]) == ("replacement", "succeeded", replacement)


async def test_without_slacks_socket_the_bot_is_alive_but_not_ready(open_shop, slack):
    shop = await open_shop()
    assert [(await shop.get(path))[0] for path in ("/healthz", "/readyz")] == [200, 200]

    slack.fail("apps.connections.open", "500", times=1000)
    await slack.drop_socket()

    async def is_unready():
        return (await shop.get("/readyz"))[0] == 503

    await slack.until(is_unready)
    assert json.loads((await shop.get("/readyz"))[1]) == {"workers": True, "database": True, "slack": False}
    assert (await shop.get("/healthz"))[0] == 200


async def test_without_workers_the_bot_is_neither_alive_nor_ready(open_shop):
    shop = await open_shop()

    await shop.bot.desk.db.jobs.stop(1)

    assert [(await shop.get(path))[0] for path in ("/healthz", "/readyz")] == [503, 503]


async def test_without_its_database_the_bot_is_not_ready_and_acknowledges_nothing(
    postgres_url, postgres_server, open_shop
):
    shop = await open_shop(DATABASE_URL=postgres_url, RELAY_WEBHOOK_SECRET=SECRET)

    with postgres_server.down():
        status, verdict = await shop.get("/readyz")
        assert (status, json.loads(verdict)["database"]) == (503, False)
        assert (await metrics(shop))["database_up",] == 0
        assert await shop.send("/hooks/relay", *relayed("Hello")) >= 500


async def test_metrics_show_a_refund_of_unknown_outcome_until_staff_retry_it(open_shop, slack, stripe):
    shop = await open_shop(sold=[KETTLE], JOBS_ATTEMPTS="2")
    stripe.fail(Fault.SERVER_ERROR, on="POST /v1/refunds", times=None)
    thread = await slack.relay(broken("1001"), sender=HANA)
    await shop.settle()
    await slack.relay("yes", thread=thread)
    await shop.settle()

    shown = await metrics(shop)
    assert shown["payouts", "sending"] == shown["open_tasks", "failed_job"] == 1
    assert shown["jobs_total", "payout.advance", "set_aside"] == 1
    assert not said_in(thread, "We have refunded")

    stripe.heal()
    await slack.click("retry")
    await shop.settle()

    shown = await metrics(shop)
    assert shown["payouts", "sending"] == shown["open_tasks", "failed_job"] == shown["backlog_jobs",] == 0
    assert shown["payouts", "succeeded"] == len(stripe.refunds) == 1
    assert shown["ack_seconds_count", "slack"] >= 2


@pytest.mark.parametrize("database_url", [None])
async def test_a_database_that_answers_reads_but_takes_no_writes_is_not_ready(open_shop):
    shop = await open_shop()
    async with shop.bot.desk.db.write() as tx:
        await tx.execute(
            text("CREATE TRIGGER no_room BEFORE INSERT ON marks BEGIN SELECT RAISE(FAIL, 'full'); END")
        )

    status, verdict = await shop.get("/readyz")

    assert (status, json.loads(verdict)["database"]) == (503, False)
