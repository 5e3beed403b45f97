"""Runs trees in BehaviorTree.CPP, through the `behaviortreepy` binding.

    oracle.py tick TICKS < trees     One tree on each line. Prints what its probes are asked.
    oracle.py load FILE              Registers the node types that the file declares, and loads it.
"""

import sys
from collections import Counter
from xml.etree import ElementTree

from behaviortreepy import BehaviorTreeFactory, NodeStatus, TreeNode

RESULTS = {"S": NodeStatus.SUCCESS, "F": NodeStatus.FAILURE, "R": NodeStatus.RUNNING}


def story(xml: str, ticks: int) -> str:
    """A probe named `p3-RS` runs, succeeds, runs, and so on."""
    words: list[str] = []
    counts: Counter[str] = Counter()

    def tick(node: TreeNode) -> NodeStatus:
        label, results = node.name().split("-")
        words.append(label)
        counts[label] += 1
        return RESULTS[results[(counts[label] - 1) % len(results)]]

    def halt(node: TreeNode) -> None:
        words.append("halt-" + node.name().split("-")[0])

    factory = BehaviorTreeFactory()
    factory.register_simple_stateful_action("Probe", tick, tick, halt)
    factory.register_simple_condition("Test", tick)
    tree = factory.create_tree_from_text(xml)
    for _ in range(ticks):
        status = tree.tick_exactly_once()
        variables = [int(tree.root_blackboard().get_double(name)) for name in "ab"]
        words.append(f"=> {status.name} {variables} |")
    return " ".join(words)


def load(file: str) -> None:
    """The binding cannot declare ports. So those that the file declares are hidden, and any other is refused."""
    root = ElementTree.parse(file).getroot()
    factory = BehaviorTreeFactory()
    for declared in root.iterfind("TreeNodesModel/*"):
        name = declared.attrib["ID"]
        if declared.tag == "SubTree":
            continue
        if declared.tag in ("Decorator", "Control"):
            factory.register_simple_decorator(name, lambda status, _: status)
        else:
            factory.register_simple_action(name, lambda _: NodeStatus.SUCCESS)
        for node in root.iterfind(f"BehaviorTree//{name}"):
            for port in declared:
                node.attrib.pop(port.attrib["name"], None)
            if declared.tag == "Control":
                node.tag = "Sequence"
    factory.register_behavior_tree_from_text(ElementTree.tostring(root, encoding="unicode"))
    for name in factory.registered_behavior_trees():
        factory.create_tree(name)
        print(name)


if sys.argv[1] == "tick":
    for line in sys.stdin:
        print(story(line, int(sys.argv[2])))
else:
    load(sys.argv[2])
