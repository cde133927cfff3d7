"""Looks values up in a nimtab table, by docs/format.md alone.

Usage: python3 read_table.py TABLE INDEX...
An index is a position's number for brom, or a number of pins for bowling.
"""

import mmap
import struct
import sys
import zlib

PAGE = 4096


def look_up(table: mmap.mmap, index: int) -> str:
    magic, version, kind, encoding, size = struct.unpack_from("<8sIIIQ", table)
    seal = table[PAGE - 4 : PAGE]
    if (magic, version, encoding) != (b"\x89NIMTAB\n", 1, 0) or kind not in (1, 2):
        sys.exit("this is no table of format version 1")
    if struct.pack("<I", zlib.crc32(table[: PAGE - 4])) != seal:
        sys.exit("the header fails its checksum")
    if len(table) != PAGE + size + 4 * -(-size // PAGE):
        sys.exit("the file has the wrong length")

    def read(offset: int, width: int) -> int:
        if not 0 <= offset < size:
            sys.exit(f"{index} is past the table's reach")
        number, within = divmod(offset, PAGE)
        page = table[PAGE + number * PAGE : PAGE + min(size, (number + 1) * PAGE)]
        (expected,) = struct.unpack_from("<I", table, PAGE + size + 4 * number)
        if zlib.crc32(page + struct.pack("<Q", number) + seal) != expected:
            sys.exit(f"page {number} fails its checksum")
        return int.from_bytes(page[within : within + width], "little")

    if kind == 1:
        rows, columns = struct.unpack_from("<II", table, 28)
        if index >> rows * columns:
            sys.exit(f"{index} has a piece off the board")
        return "losing" if read(index // 8, 1) >> index % 8 & 1 else "winning"
    width, period, start = struct.unpack_from("<III", table, 36)
    n = start + (index - start) % period if period and index > start else index
    return str(read(n * width, width))


def main(arguments: list[str]) -> None:
    if len(arguments) < 2 or not all(text.isdecimal() for text in arguments[1:]):
        print(__doc__, file=sys.stderr)
        sys.exit(2)
    try:
        with open(arguments[0], "rb") as file:
            table = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except (OSError, ValueError) as error:
        sys.exit(f"cannot read {arguments[0]}: {error}")
    if len(table) < PAGE:
        sys.exit("the file is too short to be a table")
    for index in arguments[1:]:
        print(look_up(table, int(index)))


if __name__ == "__main__":
    main(sys.argv[1:])
