"""Importing orders and shipments. A file is taken whole or not at all, and may be imported again."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import structlog

from domain.policy import Rules
from storage.database import Database
from tools.actions.payouts.transitions import queue_advance
from tools.imports.cells import key
from tools.imports.columns import BadCell, R, Record
from tools.imports.files import Progress, unwatched
from tools.imports.merging import Known, merge
from tools.imports.order_rows import OrderLine, ShipmentLine, Update, read_order, read_parcels
from tools.imports.order_store import BATCH, TABLES, Changes, add_changes, find_known, save
from tools.imports.outcome import Outcome, outcome
from tools.imports.sheets import Sheet, open_sheet, sheet_of
from tools.imports.shopify import ShopifyLine, read_shopify_order
from tools.imports.staging import open_stage

log = structlog.get_logger()

MAX_ROWS_AN_ORDER = 1_000


async def import_orders(
    db: Database, rules: Rules, path: Path, progress: Progress = unwatched
) -> Counter[Outcome]:
    shapes: list[type[Record]] = [OrderLine, ShopifyLine]
    with open_sheet(path, shapes, progress) as sheet:
        return await _import_orders(db, rules, sheet, progress)


async def load_orders(db: Database, rules: Rules, rows: Sequence[Mapping[str, Any]]) -> Counter[Outcome]:
    """Import rows that are given as they would stand in an orders file, by heading."""
    return await _import_orders(db, rules, sheet_of("orders", OrderLine, rows), unwatched)


async def import_shipments(
    db: Database, rules: Rules, path: Path, progress: Progress = unwatched, *, shop_is_connected: bool = False
) -> Counter[Outcome]:
    def read(rows: list[ShipmentLine], known: Known) -> Update:
        if known.order is None and not shop_is_connected:
            raise BadCell(rows[0].line, "order_id", f"there is no order {rows[0].order_id}; import it first")
        return read_parcels(rows)

    with open_sheet(path, [ShipmentLine], progress) as sheet:
        return await _import(db, rules, sheet, read, progress)


async def _import_orders(
    db: Database, rules: Rules, sheet: Sheet[Any], progress: Progress
) -> Counter[Outcome]:
    if sheet.shape is OrderLine and sheet.unread:  # a quantity under an unknown heading would count as 1
        log.warning("import.columns_ignored", columns=sheet.unread)
    may_be_line_total = "金額" in key(sheet.heading("price"))

    def read(rows: list[Any], known: Known) -> Update:
        if sheet.shape is ShopifyLine:
            return read_shopify_order(rows)
        for row in rows:
            if may_be_line_total and row.quantity > 1:
                raise BadCell(
                    row.line, "price", "could be for one or for all; give the price of one, as 単価"
                )
        return read_order(rows, known.order.currency if known.order else None, db.clock.now())

    return await _import(db, rules, sheet, read, progress)


async def _import(
    db: Database, rules: Rules, sheet: Sheet[R], read: Callable[[list[R], Known], Update], progress: Progress
) -> Counter[Outcome]:
    now, tally = db.clock.now(), Counter[Outcome]()
    orders = sheet.groups("order_id", rules.hours.timezone, progress)
    async with open_stage(db, *TABLES) as stage:
        while batch := dict(islice(orders, BATCH)):
            known = await find_known(db, list(batch))
            changes: Changes = defaultdict(list)
            for order_id, rows in batch.items():
                try:
                    if len(rows) > MAX_ROWS_AN_ORDER:
                        raise BadCell(rows[-1].line, "order_id", f"has over {MAX_ROWS_AN_ORDER:,} rows")
                    update = read(rows, before := known[order_id])
                except BadCell as problem:
                    sheet.note(problem)
                    continue
                after = merge(before, update, now, rules)
                add_changes(changes, before, after, update.device_tokens)
                for each in _outcomes(update, before, after):
                    tally[each] += 1
            for table, staged in changes.items():
                await stage.add(table, staged)
        sheet.require_no_problems()
        progress("Saving", 0)
        with_staff = await save(stage, whole_orders=sheet.shape is not ShipmentLine)
        progress("Saving", 1)
    if with_staff:  # their cards show the change now, before a later import can hide it
        async with db.write() as tx:
            for payout in with_staff:
                queue_advance(tx, payout)
    return tally


def _outcomes(update: Update, before: Known, after: Known) -> Iterator[Outcome]:
    if update.order:
        yield outcome(before if before.order else None, after)
    elif update.parcels:
        for number in {parcel.tracking_number for parcel in update.parcels}:
            old, new = before.parcels.get(number), after.parcels[number]
            # Hearing the same word again is no change.
            yield outcome(old and old.model_copy(update={"read_at": new.read_at}), new)
    else:
        yield Outcome.SKIPPED
