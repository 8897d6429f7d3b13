"""Rows wait in temporary tables, so the one writer's turn is taken only to copy them over."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from typing import Any

from sqlalchemy import Column, MetaData, Table, select, true
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.database import TAKE_TURN, Database
from storage.tables import Row
from storage.transaction import Tx


class Stage:
    def __init__(self, db: Database, connection: AsyncConnection, tables: dict[type[Row], Table]) -> None:
        self._db, self._connection, self.tables = db, connection, tables

    async def add(self, table: type[Row], rows: Sequence[dict[str, Any]]) -> None:
        """Of rows with the same key, the first stays."""
        if rows:
            insert = (postgresql if self._db.is_postgres else sqlite).insert(self.tables[table])
            # Without the savepoint, SQLite would commit each row.
            async with self._connection.begin(), self._connection.begin_nested():
                await self._connection.execute(insert.on_conflict_do_nothing(), rows)

    @asynccontextmanager
    async def write(self) -> AsyncIterator[Tx]:
        """`Database.write`, on the one connection that can see the temporary tables."""
        async with Tx(self._connection, now=self._db.clock.now(), expire_on_commit=False) as tx:
            await tx.execute(TAKE_TURN[self._connection.dialect.name])
            yield tx
            await tx.commit()

    async def copy(self, tx: Tx, table: type[Row], changes: Callable[[Any], dict[str, Any]]) -> None:
        """Insert the staged rows. Where one exists, set the `changes`, given the staged row's columns."""
        staged = self.tables[table]
        # SQLite needs a WHERE to tell ON CONFLICT from a join's ON.
        insert = tx.upsert(table).from_select(staged.c.keys(), select(staged).where(true()))
        await tx.execute(
            insert.on_conflict_do_update(
                index_elements=list(table.__table__.primary_key), set_=changes(insert.excluded)
            )
        )


@asynccontextmanager
async def open_stage(db: Database, *tables: type[Row]) -> AsyncIterator[Stage]:
    metadata = MetaData()
    twins = {
        table: Table(
            f"staged_{table.__tablename__}",
            metadata,
            *(Column(each.name, each.type, primary_key=each.primary_key) for each in table.__table__.c),
            prefixes=["TEMPORARY"],
        )
        for table in tables
    }
    async with db.engine.connect() as connection:
        try:
            async with connection.begin():
                await connection.run_sync(metadata.create_all, checkfirst=False)
            yield Stage(db, connection, twins)
        finally:
            await connection.invalidate()  # closing it drops the tables
