import asyncio
import contextlib
import random
import threading


class CuttingProxy:
    """Forwards to a server, and resets each of its first connections after a few more bytes."""

    def __init__(self, address, cuts):
        self.cuts_left = cuts
        self._target = address.rsplit(":", 1)
        self._rng = random.Random(1)
        self._loop = asyncio.new_event_loop()
        listener = self._loop.run_until_complete(asyncio.start_server(self._serve, "127.0.0.1", 0))
        self.address = f"127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    async def _serve(self, from_bot, to_bot):
        from_server, to_server = await asyncio.open_connection(*self._target)
        allowance = self._rng.randrange(500, 4000) if self.cuts_left else float("inf")

        async def pump(source, sink):
            nonlocal allowance
            while allowance > 0 and (data := await source.read(min(allowance, 65536))):
                allowance -= len(data)
                sink.write(data)

        pumps = [pump(from_bot, to_server), pump(from_server, to_bot)]
        tasks = [asyncio.ensure_future(each) for each in pumps]
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        self.cuts_left -= allowance <= 0
        for task, sink in zip(tasks, (to_bot, to_server), strict=True):
            task.cancel()
            sink.transport.abort()


class OutageProxy:
    """Forwards to a Unix socket. The first data from the server for which `starts_outage` returns
    true is dropped, and every connection is then reset until `end_outage` is called."""

    def __init__(self, socket_path, starts_outage):
        self._socket_path, self._starts_outage = socket_path, starts_outage
        self._down = False
        loop = asyncio.new_event_loop()
        listener = loop.run_until_complete(asyncio.start_server(self._serve, "127.0.0.1", 0))
        self.address = f"127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        threading.Thread(target=loop.run_forever, daemon=True).start()

    def end_outage(self):
        self._starts_outage, self._down = lambda _: False, False

    async def _serve(self, from_bot, to_bot):
        from_server, to_server = await asyncio.open_unix_connection(self._socket_path)

        async def forward(source, sink):
            with contextlib.suppress(ConnectionError):
                while not self._down and (data := await source.read(65536)):
                    if source is from_server and self._starts_outage(data):
                        self._down = True
                    else:
                        sink.write(data)
            to_bot.transport.abort()
            to_server.transport.abort()

        await asyncio.gather(forward(from_bot, to_server), forward(from_server, to_bot))
