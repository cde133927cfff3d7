"""Games on a graph: a move deletes some vertices. They have no tables, and are searched."""

import json
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import MOST_MOVES, opponent, text
from ._errors import InputError
from ._job import ProgressCallback, Size, new_job, travelling

# The labels of a graph's vertices, by their indexes.
_Labels = dict[int, Hashable]


class GraphGame:
    """Who wins a game on a graph, and with which moves. `nimtab.graph` opens one.

    A graph is an undirected networkx graph, or text: graph6 like "DQc", or edges like "a-b b-c d".
    A move is a vertex in Node-Kayles, and a pair of them in Arc-Kayles. The vertices of text are
    their names, which in graph6 are "0", "1" and so on.
    """

    def __init__(self, name: str, rule: str, measure: str, job: _native.Job) -> None:
        self._game, self._job = _native.Game.on_graph(name, rule, measure), job
        self._of_values = _native.Game.on_graph(name, rule, "value")

    def __reduce__(self) -> tuple[object, ...]:
        measure = "value" if self._game.has_values else "outcome"
        return _unpickled, (self._game.name, self.rule, measure, travelling(self._job))

    @property
    def rule(self) -> str:
        """Either "normal", where whoever moves last wins, or "misere"."""
        return self._game.rule

    def is_winning(self, graph: Any) -> bool:
        """Whether the player about to move wins."""
        position, _ = self._read(graph)
        return self._search(position).is_winning(position)

    def are_winning(self, graphs: Iterable[Any]) -> NDArray[np.bool_]:
        """`is_winning` for each of some graphs."""
        if isinstance(graphs, str | bytes):
            raise TypeError("graphs must be a list; pass one graph to is_winning")
        return np.array([self.is_winning(graph) for graph in graphs], np.bool_)

    def grundy(self, graph: Any) -> int:
        """The Grundy value. Under the misère rule, it is 1 where no move is left."""
        position, _ = self._read(graph)
        value = _native.Catalog(None).position(self._of_values, position, self._job).value(position)
        assert value is not None
        return value

    def winning_moves(self, graph: Any) -> list[Any]:
        """Every move that leaves the other player losing, in the order of the vertices."""
        position, labels = self._read(graph)
        moves, _ = self._search(position).winning_moves(position, MOST_MOVES)
        return [_move(ends, labels) for ends in moves]

    def best_move(self, graph: Any, *, mistakes: int = 0, seed: int | None = None) -> Any:
        """The first winning move, or else the first move. None if there is no move.

        `mistakes` and `seed` are as in `HeapGame.best_move`.
        """
        position, labels = self._read(graph)
        ends = self._search(position).choose(position, *opponent(mistakes, seed))
        return None if ends is None else _move(ends, labels)

    def explain(self, graph: Any) -> dict[str, Any]:
        """What `nimtab explain --json` prints. It numbers a networkx graph's vertices from 0."""
        position, _ = self._read(graph)
        analysis: dict[str, Any] = json.loads(self._search(position).explain(position))
        return analysis

    def after(self, graph: Any, move: Any) -> Any:
        """The graph that a legal move leaves: text if `graph` is, and else a new networkx graph."""
        position, labels = self._read(graph)
        names = {labels[index]: name for index, name in position.vertices}
        is_edge = self._game.name == "arc-kayles" and isinstance(move, tuple | list)
        ends = list(move) if is_edge else [move]
        if isinstance(graph, str | bytes):
            return self._game.after(position, "-".join(map(str, ends))).written(self._game)
        for end in ends:
            if end not in names:
                raise InputError(f"{end!r} is no vertex of the graph")
        left = self._game.after(position, "-".join(names[end] for end in ends))
        return graph.subgraph(labels[index] for index, _ in left.vertices).copy()

    def __repr__(self) -> str:
        return f"<nimtab.GraphGame {self._game.name} {self.rule}>"

    def _search(self, position: _native.Position) -> _native.Oracle:
        return _native.Catalog(None).position(self._game, position, self._job)

    def _read(self, graph: Any) -> tuple[_native.Position, _Labels]:
        if isinstance(graph, str | bytes):
            # networkx writes graph6 as bytes.
            written = graph.decode(errors="replace") if isinstance(graph, bytes) else graph
            position = self._game.read(written)
            return position, dict(position.vertices)
        if not hasattr(graph, "is_directed"):
            raise TypeError(f"a graph is a str or a networkx graph, not {type(graph).__name__}")
        if graph.is_directed():
            raise InputError(
                "this graph is directed\npass graph.to_undirected(), or use nimtab.game"
            )
        if len(graph) > _native.MAX_VERTICES:
            raise InputError(f"this graph has over {_native.MAX_VERTICES} vertices")
        indexes, edges = {label: index for index, label in enumerate(graph)}, []
        for one, other in graph.edges():
            if one == other:
                raise InputError(f"the vertex {one!r} has a loop\nremove that edge")
            edges.append((indexes[one], indexes[other]))
        names = [str(index) for index in range(len(indexes))]
        return _native.Position.of_graph(names, edges), dict(enumerate(graph))


def _move(ends: list[int], labels: _Labels) -> Any:
    return labels[ends[0]] if len(ends) == 1 else tuple(labels[end] for end in ends)


def _unpickled(name: str, rule: str, measure: str, job: dict[str, Any]) -> GraphGame:
    return GraphGame(name, rule, measure, new_job(**job))


def graph(
    game: str,
    rule: str = "normal",
    measure: str = "outcome",
    *,
    solve: bool = False,
    memory: Size | None = None,
    threads: int | None = None,
    progress: ProgressCallback | None = None,
) -> GraphGame:
    """Open "node-kayles" or "arc-kayles", on graphs of up to 256 vertices.

    With the `measure` "value", `explain` also gives the value that each move leaves. A search may
    take about a second. With `solve` it goes on for as long as it takes, within `memory`, on
    `threads`, by default all cores, and calls `progress` with a `Progress`.
    """
    words = text(game, "game", "node-kayles"), text(rule, "rule", "normal")
    job = new_job(threads, progress, memory, solve=solve)
    return GraphGame(*words, text(measure, "measure", "value"), job)
