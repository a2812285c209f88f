"""Work that is cheaper by the batch. Nothing waits for company: a batch is whatever came while the last one ran."""

import asyncio
from collections.abc import Callable, Sequence

_LARGEST = 32


class Batches[T, R]:
    """`work` runs in a thread, and gives a result or an exception for each item."""

    def __init__(self, work: Callable[[Sequence[T]], Sequence[R | Exception]]) -> None:
        self._work = work
        self._waiting: list[tuple[T, asyncio.Future[R]]] = []
        self._running: asyncio.Task[None] | None = None

    async def __call__(self, item: T) -> R:
        result: asyncio.Future[R] = asyncio.get_running_loop().create_future()
        self._waiting.append((item, result))
        if not self._running or self._running.done():
            self._running = asyncio.create_task(self._run())
        return await result

    async def _run(self) -> None:
        while batch := self._waiting[:_LARGEST]:
            del self._waiting[:_LARGEST]
            try:
                answers = await asyncio.to_thread(self._work, [item for item, _ in batch])
            except Exception as error:
                answers = [error] * len(batch)
            for (_, result), answer in zip(batch, answers, strict=True):
                if not result.cancelled():
                    result.set_exception(answer) if isinstance(answer, Exception) else result.set_result(answer)
