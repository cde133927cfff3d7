"""Looks values up in a nimtab table, by docs/format.md alone.

Usage: python3 read_table.py TABLE INDEX...
An index is a position's number for a board, and otherwise the size of a heap or a run.
A misère quotient gives one outcome, for all the heaps together.
The table of a function takes one number for each of its parameters, heap after heap.
A packed table needs Python 3.14, or the zstandard package.
"""

import mmap
import struct
import sys
import zlib

PAGE = 4096
LONGEST_FOLDED_BLOCK = 8242
BROM, BOWLING, OCTAL, HEAP, GRID, QUOTIENT, FUNCTION = 1, 2, 4, 8, 10, 13, 14
RAW, PACKED = 0, 1
KNOWN = [(kind, RAW) for kind in (BROM, BOWLING, OCTAL, HEAP, GRID, QUOTIENT, FUNCTION)]
KNOWN += [(BROM, PACKED), (GRID, PACKED)]


class Table:
    """A table file whose header and length are sound."""

    def __init__(self, file: mmap.mmap) -> None:
        if len(file) < PAGE:
            sys.exit("the file is too short to be a table")
        self.file = file
        self.seal = file[PAGE - 4 : PAGE]
        magic, version, kind, encoding, size = struct.unpack_from("<8sIIIQ", file)
        if (magic, version) != (b"\x89NIMTAB\n", 1) or (kind, encoding) not in KNOWN:
            sys.exit("this is no table that this reader knows")
        if struct.pack("<I", zlib.crc32(file[: PAGE - 4])) != self.seal:
            sys.exit("the header fails its checksum")
        if len(file) != PAGE + size + 4 * -(-size // PAGE):
            sys.exit("the file has the wrong length")
        self.kind, self.encoding, self.size = kind, encoding, size

    def page(self, number: int) -> bytes:
        start, end = number * PAGE, min(self.size, (number + 1) * PAGE)
        page = self.file[PAGE + start : PAGE + end]
        (expected,) = struct.unpack_from("<I", self.file, PAGE + self.size + 4 * number)
        if zlib.crc32(page + struct.pack("<Q", number) + self.seal) != expected:
            sys.exit(f"page {number} fails its checksum")
        return page

    def read(self, offset: int, length: int) -> bytes:
        """Bytes of the payload, whose checksums have held."""
        if offset + length > self.size:
            sys.exit("that is past the table's reach")
        numbers = range(offset // PAGE, (offset + length - 1) // PAGE + 1)
        return b"".join(map(self.page, numbers))[offset % PAGE :][:length]


def grundy(table: Table, n: int) -> int:
    width, period, start = struct.unpack_from("<III", table.file, 36)
    if period and n > start:
        n = start + (n - start) % period
    return int.from_bytes(table.read(n * width, width), "little")


def function_values(table: Table, numbers: list[int]) -> list[int]:
    width, *bounds, length = struct.unpack_from("<7IQ", table.file, 28)
    count = table.file[64 : 64 + length].split(b":")[0].rstrip(b",").count(b",") + 1
    if len(numbers) % count:
        sys.exit(f"each heap needs {count} numbers")
    values = []
    for start in range(0, len(numbers), count):
        index = 0
        for number, bound in zip(numbers[start : start + count], bounds):
            if number > bound:
                sys.exit("that is past the table's reach")
            index = index * (bound + 1) + number
        values.append(int.from_bytes(table.read(index * width, width), "little"))
    return values


def sum_is_losing(table: Table, heaps: list[int]) -> bool:
    order, last, period, start = struct.unpack_from("<IIII", table.file, 28)
    stored, element = start + period if period else last + 1, 0

    def number(index: int) -> int:
        return int.from_bytes(table.read(2 * index, 2), "little")

    for n in heaps:
        if n >= stored and not period:
            sys.exit("that is past the table's reach")
        own = number(n if n < stored else start + (n - start) % period)
        element = number(stored + order + element * order + own)
    return number(stored + element) == 1


def is_losing(table: Table, position: int) -> bool:
    rows, columns = struct.unpack_from("<II", table.file, 28)
    if position >> rows * columns:
        sys.exit(f"{position} has a piece off the board")
    if table.encoding == RAW:
        return bool(table.read(position // 8, 1)[0] >> position % 8 & 1)

    key, place = divmod(
        least_number(position, rows, columns, table.file[48:112]), 2**16
    )
    index = table.size - 136 * 2 ** max(rows * columns - 22, 0)
    start, *lengths = struct.unpack("<Q64H", table.read(index + 136 * (key // 64), 136))
    frame = table.read(start + sum(lengths[: key % 64]), lengths[key % 64])
    return bit_of_folded_block(decompressed(frame), place)


def least_number(position: int, rows: int, columns: int, order: bytes) -> int:
    """The least packed number that any symmetry gives a position."""
    cells = range(rows * columns)
    images = [[divmod(cell, columns) for cell in cells if position >> cell & 1]]
    images += [[(r, columns - 1 - c) for r, c in image] for image in images]
    images += [[(rows - 1 - r, c) for r, c in image] for image in images]
    if rows == columns:
        images += [[(c, r) for r, c in image] for image in images]
    return min(sum(2 ** order.index(r * columns + c) for r, c in it) for it in images)


def decompressed(frame: bytes) -> bytes:
    try:
        if sys.version_info >= (3, 14):
            from compression.zstd import decompress

            return decompress(frame)
        else:
            from zstandard import decompress

            # A frame need not say how long its content is.
            return decompress(frame, max_output_size=LONGEST_FOLDED_BLOCK)
    except ImportError:
        sys.exit("a packed table needs Python 3.14, or the zstandard package")


def bit_of_folded_block(folded: bytes, place: int) -> bool:
    kept = 0
    for axis, shift in enumerate((12, 8, 4)):
        slices = folded[16 * axis : 16 * axis + 16]
        kept = kept * (max(slices) + 1) + slices[place >> shift & 15]
    (listed,) = struct.unpack_from("<H", folded, 48)
    which = folded[50 + 2 * listed + kept] if listed else kept
    (entry,) = struct.unpack_from("<H", folded, 50 + 2 * which)
    return bool(entry >> (place & 15) & 1)


def main(arguments: list[str]) -> None:
    if len(arguments) < 2 or not all(text.isdecimal() for text in arguments[1:]):
        print(__doc__, file=sys.stderr)
        sys.exit(2)
    try:
        with open(arguments[0], "rb") as file:
            table = Table(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    except (OSError, ValueError) as error:
        sys.exit(f"cannot read {arguments[0]}: {error}")
    indices = list(map(int, arguments[1:]))
    if table.kind == QUOTIENT:
        print("losing" if sum_is_losing(table, indices) else "winning")
        return
    if table.kind == FUNCTION:
        print(*function_values(table, indices), sep="\n")
        return
    for index in indices:
        if (table.kind, table.encoding) == (GRID, RAW) and table.file[48]:
            print(table.read(index, 1)[0])  # A value or a distance.
        elif table.kind in (BROM, GRID):
            print("losing" if is_losing(table, index) else "winning")
        else:
            print(grundy(table, index))


if __name__ == "__main__":
    main(sys.argv[1:])
