"""Names that MicroPython's compiler knows by their spelling, so that CPython can run them too.

`_NAME = const(value)` is written into the code that uses it, and so takes no room on the heap.
The value must be a literal or a sum of whole numbers; a negative float will not do. What stands
under `if` a constant that is false is left out altogether.

A `@micropython.viper` function becomes machine code, in which `ptr8` and its like give raw access
to a buffer, with no bounds check.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeVar

    Value = TypeVar("Value")


def const(value: "Value") -> "Value":
    return value


class micropython:
    viper = staticmethod(const)  # it too hands back what it is given


def ptr8(buffer: object) -> "Any":
    return buffer


ptr16 = ptr32 = ptr8
