"""A surrogate as one ONNX graph. It holds no exact chemistry: the guard is a flag on each cell."""

import json
import math
from itertools import count
from typing import Any

import numpy as np

from burnfront.chemistry.cell import DENSITY, FRACTIONS, TEMPERATURE, VALID
from burnfront.chemistry.codegen.program import Routine, linearise
from burnfront.runtime.extras import require
from burnfront.store import PathLike, atomic_path
from burnfront.surrogate.inference.dense import Singles
from burnfront.surrogate.inference.networks import Networks
from burnfront.surrogate.inference.programs import (
    DT,
    NETWORK,
    REGIME,
    STATUS,
    TRUSTED,
    conclude,
    prepare,
    route,
)
from burnfront.surrogate.model import Surrogate

_OPSET, _IR_VERSION = 17, 8


class _Graph:
    """Nodes under construction. An input is a name, or a value that becomes a constant."""

    def __init__(self) -> None:
        self.onnx = require("onnx", extra="onnx")
        self.nodes: list[Any] = []
        self.constants: dict[tuple[Any, ...], Any] = {}
        self._names = (f"t{number}" for number in count())

    def __call__(self, kind: str, *inputs: Any, name: str = "", **attributes: Any) -> str:
        name = name or next(self._names)
        named = [x if isinstance(x, str) else self._constant(np.asarray(x)) for x in inputs]
        self.nodes.append(self.onnx.helper.make_node(kind, named, [name], **attributes))
        return name

    def _constant(self, value: np.ndarray) -> str:
        key = (value.dtype, value.shape, value.tobytes())
        if key not in self.constants:
            self.constants[key] = self.onnx.numpy_helper.from_array(value, next(self._names))
        return str(self.constants[key].name)

    def column(self, value: Any) -> str:
        """One value for each cell, as (cells, 1)."""
        return self("Unsqueeze", self("Expand", value, self("Shape", "T")), [1])

    def run(self, routine: Routine, slots: dict[int, Any]) -> dict[int, Any]:
        """The slots after a routine."""
        slots, values = dict(slots), {}
        for operation, target, operands in linearise(routine):
            if operation == "load":
                values[target] = slots[operands[0]]
                continue
            inputs = [values[x] if isinstance(x, int) else x for x in operands]
            if operation == "store":
                slots[target] = inputs[0]
            elif operation == "where":
                values[target] = self("Where", self("Less", *inputs[:2]), *inputs[2:])
            elif operation == "exp2":
                values[target] = self("Exp", self("Mul", inputs[0], math.log(2)))
            elif operation == "exp":
                values[target] = self("Exp", self("Clip", inputs[0], -700.0, 700.0))
            else:
                values[target] = self(operation.capitalize(), *inputs)
        return slots

    def dense(self, values: str, layer: Singles) -> str:
        """The sums start from the bias, as ours do: a first layer's terms nearly cancel it."""
        led_by_one = self("Pad", values, [0, 1, 0, 0], np.float32(1))
        return self("MatMul", led_by_one, np.roll(layer, 1, axis=1).T)

    def networks(self, networks: Networks, features: str, regime: str) -> str:
        """For each cell, its regime's outputs and then its reach in the guard; zeros if cold."""
        width = networks.layers[-1].shape[1] + 1
        results = self("Expand", np.float32(0), self("Concat", self("Shape", "T"), [width], axis=0))
        whole = self("Cast", regime, to=self.onnx.TensorProto.INT64)
        for number, guard in enumerate(networks.guards):
            members = self("Transpose", self("NonZero", self("Equal", whole, number)))
            values = self("GatherND", features, members)
            faces = self.dense(self("Slice", values, [0], [guard.shape[1] - 1], [1]), guard)
            reach = self("ReduceMax", self("Abs", faces), axes=[1])
            for depth, layer in enumerate(networks.layers):
                if depth:  # x + x²/(1 + |x|)
                    values = self("Add", values, self("Mul", values, self("Softsign", values)))
                values = self.dense(values, layer[number])
            results = self("ScatterND", results, members, self("Concat", values, reach, axis=1))
        return self("Cast", results, to=self.onnx.TensorProto.DOUBLE)


def export_onnx(model: Surrogate, path: PathLike) -> None:
    """Write one graph, from T [K], rho [kg/m³], Y and, for a step, dt [s].

    Its outputs are `T_new`, `rho_new` and `Y_new`, or `rates`; and `fall_back`, which flags the
    cells that the caller must step exactly.

    Examples
    --------
    >>> export_onnx(Surrogate.load("step.model"), "learned.onnx")
    """
    graph, kinetics, networks = _Graph(), model.mechanism.kinetics, model.networks
    own, outputs = FRACTIONS + len(model.species), len(model.scales) + 1
    is_step, fractions = model.target == "step", range(FRACTIONS, own)
    cell: dict[int, Any] = {TEMPERATURE: "T", DENSITY: "rho", own + DT: "dt" if is_step else 0.0}
    cell |= {slot: graph("Gather", "Y", slot - FRACTIONS, axis=1) for slot in fractions}

    before = graph.run(route(kinetics, model.scope, model.routing), cell)
    prepared = graph.run(prepare(kinetics, model.scope)[1], cell)
    columns = [
        graph.column(prepared[own + NETWORK + k]) for k in range(networks.layers[0].shape[2] - 1)
    ]
    features = graph("Cast", graph("Concat", *columns, axis=1), to=graph.onnx.TensorProto.FLOAT)
    results = graph.networks(networks, features, before[own + REGIME])
    *answers, reach = (graph("Gather", results, k, axis=1) for k in range(outputs + 1))
    answered = prepared | dict(enumerate(answers, own + NETWORK))
    after = graph.run(conclude(kinetics, model.scope, model.scales)[1], answered)

    is_cold = graph("Less", before[own + REGIME], 0.0)

    def result(slot: int, name: str = "") -> str:
        return graph("Where", is_cold, before[slot], after[slot], name=name)

    status = graph("Mul", before[VALID], graph("Min", before[own + STATUS], result(own + STATUS)))
    refused = graph("Less", status, float(TRUSTED))
    graph("Or", refused, graph("Greater", reach, 1.0), name="fall_back")
    by_species = "Y_new" if is_step else "rates"
    graph("Concat", *(graph.column(result(slot)) for slot in fractions), axis=1, name=by_species)
    if is_step:
        stepped = [result(TEMPERATURE, "T_new"), result(DENSITY, "rho_new"), "Y_new"]
        _save(graph, model, ["T", "rho", "Y", "dt"], [*stepped, "fall_back"], path)
    else:
        _save(graph, model, ["T", "rho", "Y"], ["rates", "fall_back"], path)


def _save(
    graph: _Graph, model: Surrogate, inputs: list[str], outputs: list[str], path: PathLike
) -> None:
    helper, kinds = graph.onnx.helper, graph.onnx.TensorProto
    shapes: dict[str, list[Any]] = {"dt": ["one_or_cells"]}
    shapes |= {name: ["cells", len(model.species)] for name in ("Y", "Y_new", "rates")}

    def described(name: str) -> Any:
        kind = kinds.BOOL if name == "fall_back" else kinds.DOUBLE
        return helper.make_tensor_value_info(name, kind, shapes.get(name, ["cells"]))

    ends = [list(map(described, names)) for names in (inputs, outputs)]
    whole = helper.make_model(
        helper.make_graph(graph.nodes, "surrogate", *ends, list(graph.constants.values())),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
        producer_name="burnfront",
    )
    facts = {"mechanism": model.mechanism.name, "species": model.species, **vars(model.scope.job)}
    helper.set_model_props(whole, {key: json.dumps(value) for key, value in facts.items()})
    with atomic_path(path) as partial:
        partial.write_bytes(whole.SerializeToString())
