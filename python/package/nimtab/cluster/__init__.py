"""Solves a packed board on a Dask cluster. It needs the package's `cluster` extra.

nimtab cuts the board into parts, and each becomes one task. Dask places them, runs them again when
a worker dies, and shows them on its dashboard. The parts pass through the folder of tables, which
every worker must see under the same path. Only their names cross the network.
"""

from ._driver import generate_brom, generate_grid

__all__ = ["generate_brom", "generate_grid"]
