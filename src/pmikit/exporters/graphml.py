"""GraphML, for Gephi, Cytoscape and NetworkX."""

from __future__ import annotations

from collections.abc import Sequence
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from pmikit.collocations.ranking import Collocate
from pmikit.exporters.common import LINE_OR_CONTROL, Open, checked

EDGE_DATA = {"weight": "score", "score": "score", "count": "count", "pmi": "pmi"}


def graphml(edges: Sequence[Collocate], open_file: Open) -> None:
    """A node for each word, and an edge from a word to each of its collocates."""
    words = list(dict.fromkeys(word for edge in edges for word in (edge.word, edge.context)))
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    keys = [("label", "node", "string"), *((name, "edge", "double") for name in EDGE_DATA)]
    for name, owner, kind in keys:
        SubElement(root, "key", {"id": name, "for": owner, "attr.name": name, "attr.type": kind})
    graph = SubElement(root, "graph", edgedefault="directed")
    for word in checked(words, LINE_OR_CONTROL + r"|[\ufffe\uffff]", "graphml"):
        SubElement(SubElement(graph, "node", id=word), "data", key="label").text = word
    for edge in edges:
        element = SubElement(graph, "edge", source=edge.word, target=edge.context)
        for name, field in EDGE_DATA.items():
            SubElement(element, "data", key=name).text = repr(float(getattr(edge, field)))
    indent(root)
    ElementTree(root).write(open_file(), encoding="utf-8", xml_declaration=True)


WRITERS = {"graphml": graphml}
