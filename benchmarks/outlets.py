"""News sites on loopback for the benchmarks, served by a process of their own so that it is not measured."""

import asyncio
import multiprocessing
import resource
import socket
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager

from aiohttp import web

Handler = Callable[[int, web.BaseRequest], Awaitable[web.Response]]  # by the outlet's number


def address(number: int) -> str:
    return f"127.1.{number // 250}.{number % 250 + 1}"


@contextmanager
def outlets(count: int, handler: Handler) -> Iterator[list[str]]:
    """Give the origin of each outlet."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    listeners = [socket.create_server((address(number), 0)) for number in range(count)]
    origins = ["http://{}:{}".format(*listener.getsockname()) for listener in listeners]
    numbers = {origin.removeprefix("http://"): number for number, origin in enumerate(origins)}

    async def serve() -> None:
        server = web.Server(
            lambda request: handler(numbers[request.host], request),
            handler_cancellation=True,
            access_log=None,
        )
        for listener in listeners:
            await asyncio.get_running_loop().create_server(server, sock=listener)
        await asyncio.Event().wait()

    process = multiprocessing.get_context("fork").Process(target=lambda: asyncio.run(serve()), daemon=True)
    process.start()
    for listener in listeners:
        listener.close()
    try:
        yield origins
    finally:
        process.kill()


def feed(request: web.BaseRequest, paths: Iterable[str]) -> web.Response:
    items = "".join(f"<item><link>http://{request.host}{path}</link></item>" for path in paths)
    xml = f'<rss version="2.0"><channel><title>Outlet</title><link>http://{request.host}/</link>{items}</channel></rss>'
    return web.Response(text=xml, content_type="application/rss+xml")


def html(content: bytes) -> web.Response:
    return web.Response(body=content, content_type="text/html")
