"""Telling whether two PyTensor graphs compute the same, whatever their variables are called."""

from collections.abc import Hashable, Sequence

from pytensor.graph.basic import Constant, Variable
from pytensor.graph.op import HasInnerGraph, Op


def structure_of(inputs: Sequence[Variable], outputs: Sequence[Variable]) -> Hashable:
    """Equal for graphs that apply the same operations and constants to inputs of the same types."""
    numbers = {variable: at for at, variable in enumerate(inputs)}
    entries: list[Hashable] = [variable.type for variable in inputs]

    def number(variable: Variable) -> int:
        if variable not in numbers:
            entry = variable.type
            if node := variable.owner:
                entry = _operation(node.op), variable.index, tuple(map(number, node.inputs))
            elif isinstance(variable, Constant):
                entry = variable.signature()
            numbers[variable] = len(entries)
            entries.append(entry)
        return numbers[variable]

    results = tuple(map(number, outputs))
    return len(inputs), results, tuple(entries)


def _operation(op: Op) -> Hashable:
    """One that holds a graph equals only itself, so that graph stands for it."""
    if isinstance(op, HasInnerGraph):
        return type(op).__qualname__, structure_of(op.inner_inputs, op.inner_outputs)
    operation: Hashable = op
    return operation
