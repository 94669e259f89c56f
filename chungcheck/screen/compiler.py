"""Machine code for the instructions of a sweep, once it has run long enough to repay the compiling."""

from collections.abc import Sequence

from chungcheck.screen import runtime
from chungcheck.screen.instructions import JUMP, OPS, Executor, Instruction


class _Compiler(Executor):
    """Values stay in registers. What the sweep has not worked out is loaded afresh at each use."""

    def __init__(self) -> None:
        super().__init__()
        self._values: dict[str | int, str] = {}

    def operand(self, slot: str | int) -> str:
        return self._values.get(slot) or super().operand(slot)

    def keep(self, slot: str | int, value: str) -> None:
        self._values[slot] = value


def _function(name: str, sweep: Sequence[Instruction]) -> str:
    writer = _Compiler()
    for place, fields in enumerate(sweep):
        if condition := writer.execute(OPS[fields[0]], fields.__getitem__):
            # Every jump lands just after an `enter` or an `again`.
            writer.lines.append(f"br i1 {condition}, label %at{place + fields[JUMP]}, label %at{place + 1}")
            writer.start(f"at{place + 1}")
    writer.lines.append("ret void")
    return writer.function(f"void @{name}(ptr noalias %slots, ptr noalias %state)")


class Compiled:
    """It owns the code at `addresses`, and must outlive every call into it."""

    def __init__(self, sweeps: Sequence[Sequence[Instruction]]) -> None:
        functions = {f"sweep{number}": sweep for number, sweep in enumerate(sweeps)}
        definitions = [_function(name, sweep) for name, sweep in functions.items()]
        self._engine = runtime.compile_module(runtime.FUNCTION_DECLARATIONS + definitions)
        self.addresses: list[int] = [self._engine.get_function_address(name) for name in functions]
