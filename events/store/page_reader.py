"""Reads rows directly from the pages of a SQLite file that SQLite rejects as corrupt.

SQLite reaches a row through a B-tree, so one corrupt page can hide thousands of intact rows.
Python's sqlite3 module has no access to SQLite's recovery extension.
"""

import os
from collections.abc import Iterator
from typing import BinaryIO

type ColumnValue = int | bytes | None

SQLITE_MAGIC = b"SQLite format 3\0"

_TABLE_LEAF_PAGE = 13
_INTEGER_SIZES = (0, 1, 2, 3, 4, 6, 8)


class PageReader:
    def __init__(self, file: BinaryIO) -> None:
        header = file.read(100)
        self.user_version = int.from_bytes(header[60:64])
        self.application_id = int.from_bytes(header[68:72])
        self._file = file
        size_field = int.from_bytes(header[16:18])
        self._page_size = 65_536 if size_field == 1 else max(size_field, 512)
        reserved_bytes = int.from_bytes(header[20:21])
        self._usable_size = self._page_size - reserved_bytes
        self._page_count = -(-file.seek(0, os.SEEK_END) // self._page_size)

    def iterate_rows(self) -> Iterator[tuple[int, list[ColumnValue]]]:
        """Yield the row id and columns of each readable row of any table. Text is undecoded."""
        for page_number in range(2, self._page_count + 1):
            page = self._read_page(page_number)
            if page[0] != _TABLE_LEAF_PAGE:
                continue
            cell_count = min(int.from_bytes(page[3:5]), len(page) // 2)
            for pointer in range(8, 8 + 2 * cell_count, 2):
                try:
                    yield self._read_cell(page, int.from_bytes(page[pointer : pointer + 2]))
                except (IndexError, ValueError):
                    continue

    def _read_page(self, page_number: int) -> bytes:
        if not 1 <= page_number <= self._page_count:
            raise IndexError(page_number)
        self._file.seek((page_number - 1) * self._page_size)
        return self._file.read(self._usable_size)

    def _read_cell(self, page: bytes, offset: int) -> tuple[int, list[ColumnValue]]:
        payload_size, offset = _decode_varint(page, offset)
        row_id, offset = _decode_varint(page, offset)
        end = offset + self._compute_local_size(payload_size)
        payload = bytearray(page[offset:end])
        next_page_number = int.from_bytes(page[end : end + 4])
        visited_pages: set[int] = set()
        while len(payload) < payload_size:
            if next_page_number in visited_pages:
                raise ValueError("the overflow pages form a cycle")
            visited_pages.add(next_page_number)
            overflow_page = self._read_page(next_page_number)
            next_page_number = int.from_bytes(overflow_page[:4])
            payload += overflow_page[4:]
        return row_id, _decode_record(bytes(payload[:payload_size]))

    def _compute_local_size(self, payload_size: int) -> int:
        """Return how many payload bytes are not on overflow pages, by SQLite's file format."""
        max_size, min_size = self._usable_size - 35, (self._usable_size - 12) * 32 // 255 - 23
        if payload_size <= max_size:
            return payload_size
        local_size = min_size + (payload_size - min_size) % (self._usable_size - 4)
        return local_size if local_size <= max_size else min_size


def _decode_record(record: bytes) -> list[ColumnValue]:
    header_size, offset = _decode_varint(record, 0)
    start = header_size
    values: list[ColumnValue] = []
    while offset < header_size:
        serial_type, offset = _decode_varint(record, offset)
        if serial_type in (8, 9):
            values.append(serial_type - 8)
            continue
        is_string = serial_type >= 12
        end = start + ((serial_type - 12) // 2 if is_string else _INTEGER_SIZES[serial_type])
        data, start = record[start:end], end
        if is_string:
            values.append(data)
        else:
            values.append(int.from_bytes(data, signed=True) if serial_type else None)
    if start != len(record):
        raise ValueError("the column sizes do not add up to the record size")
    return values


def _decode_varint(data: bytes, offset: int) -> tuple[int, int]:
    """Return the value and its end offset. No campaign needs the nine-byte form."""
    value = 0
    for index in range(offset, offset + 8):
        value = value << 7 | data[index] & 0x7F
        if data[index] < 0x80:
            return value, index + 1
    raise ValueError("the varint is longer than 8 bytes")
