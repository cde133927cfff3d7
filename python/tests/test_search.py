"""Boards and graphs that no table answers."""

import pickle
from functools import cache
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import nimtab


@pytest.mark.parametrize("rule", ["normal", "misere"])
@pytest.mark.parametrize("name", ["node-kayles", "arc-kayles"])
def test_graphs_agree_with_brute_force(name, rule):
    game = pickle.loads(pickle.dumps(nimtab.graph(name, rule)))
    for seed in range(25):
        graph = nx.gnp_random_graph(seed % 10, 0.35, seed)
        taken = {vertex: {vertex, *graph[vertex]} for vertex in graph}
        taken = taken if name == "node-kayles" else {edge: set(edge) for edge in graph.edges}

        expected = brute_value(taken, rule)
        everything = frozenset(graph)
        graph6 = nx.to_graph6_bytes(graph)
        assert game.grundy(graph) == game.grundy(graph6) == expected(everything)
        winning = [move for move in taken if expected(everything - taken[move]) == 0]
        assert sorted(game.winning_moves(graph)) == sorted(winning)
        for move in winning:
            assert set(game.after(graph, move)) == everything - taken[move]


def brute_value(taken, rule):
    @cache
    def value(left):
        legal = [move for move in taken if set(np.atleast_1d(move)) <= left]
        values = {value(left - taken[move]) for move in legal}
        return min(set(range(len(values) + 1)) - values) if values else int(rule == "misere")

    return value


def test_a_move_is_named_as_the_graph_names_its_vertices():
    nodes, arcs = nimtab.graph("node-kayles"), nimtab.graph("arc-kayles")
    assert nodes.winning_moves(nx.grid_2d_graph(1, 3)) == [(0, 1)]
    assert list(nodes.after(nx.grid_2d_graph(1, 3), (0, 0))) == [(0, 2)]
    assert arcs.best_move("a-b b-c c-d") == ("b", "c")
    assert arcs.after("a-b b-c c-d", ("b", "a")) == arcs.after("a-b b-c c-d", "a-b") == "c-d"
    assert nodes.are_winning([nx.petersen_graph(), "A?"]).tolist() == [True, False]
    for graph, cause in [
        (nx.DiGraph([(1, 2)]), "directed"),
        (nx.Graph([("x", "x")]), "'x' has a loop"),
        (nx.path_graph(257), "256"),
        ("a b", "no edge"),
    ]:
        with pytest.raises(nimtab.InputError, match=cause):
            nodes.is_winning(graph)


def test_a_board_may_be_larger_than_any_table():
    chomp, board = nimtab.grid("chomp", "4x15"), np.ones((4, 15), bool)
    left = chomp.after(board, chomp.best_move(board))
    assert (left.dtype, left.shape, chomp.is_winning(left)) == (bool, (4, 15), False)
    assert len(chomp.moves) == 59
    assert nimtab.grid("chomp", "6x8", measure="value").grundy(np.ones((6, 8), int)) == 32
    assert nimtab.grid("cram", measure="value").grundy("1111111/" * 4 + "1000000") == 3
    with pytest.raises(nimtab.InputError, match="many at a time"):
        chomp.legal_mask([board])
    with pytest.raises(nimtab.InputError, match=r"\(4, 15\)"):
        chomp.is_winning(board.T)


def test_the_methods_for_many_boards_know_what_a_move_clears():
    Path("moves.txt").write_text("board 2x2\nA1 clears A2\nA2\nB1\nB2\n")
    game = pickle.dumps(nimtab.grid("moves:moves.txt", measure="value"))
    Path("moves.txt").unlink()
    game = pickle.loads(game)
    assert game.after([0b1111, 0b0001], [0, 0]).tolist() == [0b1100, 0]
    assert game.values([0b0011, 0b1100]).tolist() == [2, 0]
    assert game.canonical([0b1100]).tolist() == [0b1100]
    assert game.winning_mask([0b0011]).tolist() == [[True, False, False, False]]


def test_a_long_search_needs_solve_and_tells_of_its_steps():
    board, heard = np.ones((5, 8), int), []
    with pytest.raises(nimtab.MissingTableError, match="solve=True"):
        nimtab.grid("cram", "7x9").is_winning(np.ones((7, 9), int))
    game = nimtab.grid(
        "cram", "5x8", measure="value", solve=True, memory="64MiB", progress=heard.append
    )
    assert game.grundy(board) == 1
    assert "steps" in {progress.unit for progress in heard}
