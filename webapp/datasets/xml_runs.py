"""A long list in XML, cut between its items into documents that can each be parsed alone."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import IO

_ROOT = re.compile(rb"(?:[^<]++|<\?.*?\?>|<!--.*?-->)*+(<([^\s!?<>/]+)[^<>]*>)", re.DOTALL)
_DECLARATION = re.compile(r"^<\?xml[^>]*>")
_BLOCK_BYTES = 1 << 16


class Runs:
    """The `item` elements of the `holder` element. Only a run or two are in memory at a time."""

    def __init__(self, stream: IO[bytes], holder: bytes, item: bytes) -> None:
        self._stream, self._buffer = stream, stream.read(_BLOCK_BYTES)
        if self._buffer.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            text = (self._buffer + stream.read()).decode("utf-16")
            self._stream, self._buffer = io.BytesIO(_DECLARATION.sub("", text).encode()), b""
        holder_tag = re.compile(rb"<((?:[\w.-]++:)?)%s(?=[\s/>])[^<>]*>" % holder)
        start, root = self._find(holder_tag, 0), _ROOT.match(self._buffer)
        if root is None:
            raise ValueError("The XML has no root element.")
        prefix = start[1] if start else b""
        self._item = re.compile(re.escape(b"<" + prefix + item) + rb"[\s/>]")
        self._holder_end, self._root_end = b"</" + prefix + holder, b"</" + root[2]
        self._is_empty = start is None or start[0].endswith(b"/>")
        self._opening, self._closing = root[0], self._root_end + b">"
        if start and start.start() != root.start(1):
            self._opening += start[0]
            self._closing = self._holder_end + b">" + self._closing
        self._buffer = self._buffer[start.end() :] if start else b""
        # What follows the list, once the last run has been taken.
        self.tail = b""
        self.is_finished = False

    def of_size(self, size: int) -> Iterator[bytes]:
        """Whole items, in runs that end with the one which takes them past `size` bytes."""
        if self._is_empty:
            self.is_finished = True
            return
        while following := self._find(self._item, size):
            run, self._buffer = self._buffer[: following.start()], self._buffer[following.start() :]
            yield run
        run, end, self.tail = self._buffer.partition(self._holder_end)
        if not end or self._root_end not in end + self.tail:
            raise ValueError("The XML ends too soon.")
        self.is_finished = True
        yield run

    def items(self, run: bytes) -> list[bytes]:
        """Each item of a run."""
        starts = [found.start() for found in self._item.finditer(run)]
        return [run[start:end] for start, end in pairwise([*starts, len(run)])]

    def document(self, run: bytes) -> bytes:
        """The XML as if its list held only this run."""
        return self._opening + run + self._closing

    def _find(self, pattern: re.Pattern[bytes], start: int) -> re.Match[bytes] | None:
        """Each read doubles the buffer, so that searching it again takes linear time in all."""
        while not (found := pattern.search(self._buffer, start)):
            more = self._stream.read(max(_BLOCK_BYTES, len(self._buffer)))
            if not more:
                return None
            self._buffer += more
        return found
