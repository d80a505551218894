"""Makes writes that arrive together in one transaction, since waiting for the disk is slow."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, TypeVar

from lemmata.checker.web.services.store import Store

T = TypeVar("T")


class Writer:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._waiting: list[Callable[[], Any]] = []
        self._next: asyncio.Task[list[Future[Any]]] | None = None
        self._flushing = asyncio.Lock()

    async def run(self, write: Callable[..., T], *arguments: Any) -> T:
        """Calls `write` on a thread, and returns once its change is on the disk.

        If `write` means to refuse, it must raise before it writes anything.
        """
        place = len(self._waiting)
        self._waiting.append(partial(write, *arguments))
        self._next = self._next or asyncio.create_task(self._flush())
        result: T = (await asyncio.shield(self._next))[place].result()
        return result

    async def _flush(self) -> list[Future[Any]]:
        async with self._flushing:
            batch, self._waiting, self._next = self._waiting, [], None
            return await asyncio.to_thread(self._commit, batch)

    def _commit(self, batch: list[Callable[[], Any]]) -> list[Future[Any]]:
        outcomes: list[Future[Any]] = [Future() for _ in batch]
        with self._store.transaction():
            for write, outcome in zip(batch, outcomes):
                try:
                    outcome.set_result(write())
                except sqlite3.Error:
                    raise  # it may have undone the others, so it is their error too
                except Exception as error:
                    outcome.set_exception(error)
        return outcomes
