"""Asks a carrier that may not answer."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

import stamina

from domain.parcels import Shipment, Tracking
from tools.services.carrier import Carrier
from tools.services.errors import Unavailable

RETRIES = 3
PARTS = 8


@dataclass(frozen=True)
class Read:
    trackings: Sequence[Tracking] = ()
    unanswered: Sequence[Shipment] = ()
    error: str = ""


@stamina.retry(on=Unavailable, attempts=1 + RETRIES, timeout=None, wait_jitter=0.1)
async def read_patiently(carrier: Carrier, parcels: Sequence[Shipment]) -> list[Tracking]:
    return await carrier.track(parcels)


async def read_batch(carrier: Carrier, batch: Sequence[Shipment]) -> Read:
    try:
        return Read(await read_patiently(carrier, batch))
    except Unavailable as error:
        return await _salvage(carrier, Read((), batch, str(error)))


async def _salvage(carrier: Carrier, failed: Read) -> Read:
    """Read it again in parts, so that one parcel cannot hide the rest. If none answers, it is an outage."""
    batch = failed.unanswered
    if len(batch) < 2:
        return failed
    parts = await asyncio.gather(*(_once(carrier, batch[n::PARTS]) for n in range(min(PARTS, len(batch)))))
    if all(part.unanswered for part in parts):
        return failed
    parts = [await _salvage(carrier, part) for part in parts]
    return Read(
        [tracking for part in parts for tracking in part.trackings],
        [parcel for part in parts for parcel in part.unanswered],
        failed.error,
    )


async def _once(carrier: Carrier, parcels: Sequence[Shipment]) -> Read:
    try:
        return Read(await carrier.track(parcels))
    except Unavailable as error:
        return Read((), parcels, str(error))
