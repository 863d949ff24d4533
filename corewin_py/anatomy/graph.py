"""Reachability and loops in a directed graph, which maps each node to its successors."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping

Graph = Mapping[int, Collection[int]]


def graph_of(edges: Iterable[tuple[int, int]]) -> dict[int, set[int]]:
    graph = defaultdict(set)
    for start, end in edges:
        graph[start].add(end)
    return dict(graph)


def reverse(graph: Graph) -> Graph:
    return graph_of((end, start) for start, ends in graph.items() for end in ends)


def reachable(graph: Graph, starts: Iterable[int], avoiding: Container[int] = ()) -> set[int]:
    """The starts, and every node that can be reached from them."""
    found = set(starts)
    waiting = list(found)
    while waiting:
        for node in graph.get(waiting.pop(), ()):
            if node not in found and node not in avoiding:
                found.add(node)
                waiting.append(node)
    return found


def loops(graph: Graph) -> list[set[int]]:
    """The strongly connected components that hold a cycle, by Kosaraju's algorithm."""
    backwards, found = reverse(graph), []
    placed: set[int] = set()
    for node in reversed(_postorder(graph)):
        if node not in placed:
            component = reachable(backwards, [node], placed)
            placed |= component
            if len(component) > 1 or node in graph.get(node, ()):
                found.append(component)
    return found


def _postorder(graph: Graph) -> list[int]:
    order, seen, stack = [], set(), [(node, False) for node in graph]
    while stack:
        node, is_finished = stack.pop()
        if is_finished:
            order.append(node)
        elif node not in seen:
            seen.add(node)
            stack += [(node, True), *((each, False) for each in graph.get(node, ()))]
    return order
