"""Uvicorn's connection, with a time limit. Its own limit runs only between requests."""

import asyncio

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

STALL_SECONDS = 60.0


class Connection(H11Protocol):
    """Dropped when its client has neither sent nor taken anything for STALL_SECONDS."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._note_progress()
        self._watch()

    def data_received(self, data: bytes) -> None:
        self._note_progress()
        super().data_received(data)

    def pause_writing(self) -> None:
        self._note_progress()
        super().pause_writing()

    def resume_writing(self) -> None:
        self._note_progress()
        super().resume_writing()

    def on_response_complete(self) -> None:
        self._note_progress()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def shutdown(self) -> None:
        """A server that is stopping waits for no request that is still arriving."""
        if self.conn.their_state is h11.SEND_BODY:
            self.transport.abort()
        else:
            super().shutdown()

    def _note_progress(self) -> None:
        self._drop_at = self.loop.time() + STALL_SECONDS

    def _is_our_turn(self) -> bool:
        """Whether the request is whole, and its reply is still being computed."""
        return (
            self.conn.our_state is h11.SEND_RESPONSE
            and self.conn.their_state is not h11.SEND_BODY
            and not self.flow.write_paused
        )

    def _watch(self) -> None:
        if self._is_our_turn():
            self._note_progress()
        if self.loop.time() < self._drop_at:
            self._timer = self.loop.call_at(self._drop_at, self._watch)
        else:
            # Closing would wait for the client to take what is left.
            self.transport.abort()
