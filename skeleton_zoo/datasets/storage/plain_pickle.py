"""Reading a pickle of arrays and plain containers without unpickling it.

`pickletools` lists the instructions and this module follows them itself, so nothing that a file names is ever imported
or called. Large arrays stay in the file until they are asked for, which keeps a pickle of gigabytes out of memory.
"""

import pickletools
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np

_LARGEST_INLINE = 1024  # Characters or bytes.
_LITERAL = re.compile(r"(SHORT_)?(BIN)?(INT|LONG|FLOAT|STRING|UNICODE|BYTES|BYTEARRAY)\d?")
_CONSTANTS: dict[str, Callable[[], Any]] = {
    "NONE": lambda: None,
    "NEWTRUE": lambda: True,
    "NEWFALSE": lambda: False,
    "EMPTY_LIST": list,
    "EMPTY_TUPLE": tuple,
    "EMPTY_DICT": dict,
    "EMPTY_SET": list,  # Sets become lists, as hashing deeply nested tuples takes for ever.
}
_KINDS = {op.name: "LITERAL" if _LITERAL.fullmatch(op.name) else op.name for op in pickletools.opcodes}


class _NotPlainError(Exception):
    """A pickle asks for something other than data."""


@dataclass(frozen=True, slots=True)
class _LeftInFile:
    stream: BinaryIO
    position: int

    def fetch(self) -> Any:
        reached = self.stream.tell()  # The pickle may still be being followed.
        self.stream.seek(self.position)
        value = next(pickletools.genops(self.stream))[1]
        self.stream.seek(reached)
        return value


@dataclass(slots=True)
class _Dtype:
    code: str

    def set_state(self, state: tuple[Any, ...]) -> None:
        self.code = state[1] + self.code

    def resolve(self) -> np.dtype:
        if not re.fullmatch(r"[<>|=]?[biufUS]\d{1,4}", self.code):
            raise _NotPlainError(f"an array of the type {self.code[:20]}")
        return np.dtype(self.code)


@dataclass(slots=True, eq=False)
class StoredArray:
    """An array in a pickle. `read` works while the file is open."""

    data: Any = b""
    dtype: np.dtype | None = None
    shape: tuple[int, ...] = (0,)
    order: Any = "C"

    def set_state(self, state: tuple[Any, ...]) -> None:
        _, self.shape, dtype, fortran, self.data = state
        self.dtype, self.order = dtype.resolve(), "F" if fortran else "C"

    def read(self) -> np.ndarray:
        data = self.data.fetch() if isinstance(self.data, _LeftInFile) else self.data
        flat = np.frombuffer(data.encode("latin-1") if isinstance(data, str) else data, self.dtype)
        return flat.reshape(self.shape, order=self.order)


def _from_buffer(data: Any, dtype: _Dtype, shape: tuple[int, ...], order: str, axes: Any = None) -> StoredArray:
    if axes is None:
        return StoredArray(data, dtype.resolve(), shape, order)
    array = StoredArray(data, dtype.resolve(), shape).read().transpose(axes)
    return StoredArray(array.tobytes(), array.dtype, array.shape)


_BUILDERS: dict[str, Callable[..., Any]] = {
    "numpy.ndarray": lambda *_: StoredArray(),
    "numpy.dtype": lambda code, *_: _Dtype(code),
    "numpy.core.multiarray._reconstruct": lambda *_: StoredArray(),
    "numpy.core.multiarray.scalar": lambda dtype, data: StoredArray(data, dtype.resolve(), ()).read().item(),
    "numpy.core.numeric._frombuffer": _from_buffer,
    "_codecs.encode": lambda text, _: text.encode("latin-1") if isinstance(text, str) else text,  # Bytes in protocol 2.
    "builtins.bytes": lambda: b"",
    "builtins.set": lambda items=(): items,
    "collections.OrderedDict": lambda: {},  # noqa: PIE807  (`dict` would hash any keys that it is given.)
}


MoreBuilders = Callable[[str], Callable[..., Any] | None]
PERSISTENT = "persistent id"  # The name of the builder for what a pickle keeps outside itself.


class Skipped:
    """A builder for objects that a reader knows and does not need. It takes whatever they are given, and keeps none."""

    def __call__(self, *_: Any) -> "Skipped":
        return self


def _builder(full_name: str, more: MoreBuilders) -> Callable[..., Any]:
    known = full_name.replace("._core", ".core").replace("__builtin__", "builtins")
    if not (builder := _BUILDERS.get(known) or more(known)):
        raise _NotPlainError(repr(known[:80]))
    return builder


def whole_text(value: Any) -> str:
    """A text of any length from a pickle whose file is still open; empty if the value is no text."""
    text = value.fetch() if isinstance(value, _LeftInFile) else value
    return text if isinstance(text, str) else ""


def _set_items(target: Any, items: list[Any]) -> Any:
    if isinstance(target, Skipped):
        return target
    if not all(isinstance(key, str | bytes | int | float | None) for key in items[::2]):
        raise _NotPlainError("a dictionary with keys other than text and numbers")
    dict.update(target, zip(items[::2], items[1::2], strict=True))
    return target


def load(stream: BinaryIO, source: object, more: MoreBuilders = lambda name: None) -> Any:
    """The data in a pickle, with each array as a `StoredArray`. `more` gives the caller's builders, by dotted name."""
    try:
        return _follow(stream, more)
    except _NotPlainError as error:
        raise ValueError(
            f"{source} is refused: it asks for {error}, and only arrays and plain containers are safe to load."
        ) from None
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, MemoryError) as error:
        raise ValueError(f"{source} is cut off, damaged or not a pickle.") from error


def _follow(stream: BinaryIO, more: MoreBuilders) -> Any:
    stack: list[Any] = []
    outer: list[list[Any]] = []  # The stacks below each mark.
    memo: dict[int, Any] = {}
    argument: Any
    for opcode, argument, position in pickletools.genops(stream):
        match kind := _KINDS[opcode.name]:
            case "MEMOIZE":
                memo[len(memo)] = stack[-1]
            case "BINPUT" | "LONG_BINPUT" | "PUT":
                memo[argument] = stack[-1]
            case "BINGET" | "LONG_BINGET" | "GET":
                stack.append(memo[argument])
            case "LITERAL":
                large = isinstance(argument, str | bytes | bytearray) and len(argument) > _LARGEST_INLINE
                stack.append(_LeftInFile(stream, position or 0) if large else argument)
            case "MARK":
                outer.append(stack)
                stack = []
            case "TUPLE1" | "TUPLE2" | "TUPLE3":
                stack[-int(kind[-1]) :] = [tuple(stack[-int(kind[-1]) :])]
            case "TUPLE" | "LIST" | "FROZENSET" | "DICT":
                items, stack = stack, outer.pop()
                stack.append(_set_items({}, items) if kind == "DICT" else tuple(items) if kind == "TUPLE" else items)
            case "APPEND":
                list.append(stack[-2], stack.pop())
            case "APPENDS" | "ADDITEMS":
                items, stack = stack, outer.pop()
                list.extend(stack[-1], items)
            case "SETITEM":
                _set_items(stack[-3], stack[-2:])
                del stack[-2:]
            case "SETITEMS":
                items, stack = stack, outer.pop()
                _set_items(stack[-1], items)
            case "GLOBAL":
                stack.append(_builder(argument.replace(" ", ".", 1), more))
            case "STACK_GLOBAL":
                stack[-2:] = [_builder(".".join(stack[-2:]), more)]
            case "BINPERSID":
                stack.append(_builder(PERSISTENT, more)(stack.pop()))
            case "REDUCE" | "NEWOBJ":  # Nothing but builders that reaches the stack can be called.
                stack[-2:] = [stack[-2](*stack[-1])]
            case "BUILD":
                state = stack.pop()
                if not isinstance(stack[-1], dict | Skipped):  # An ordered dictionary may have attributes.
                    stack[-1].set_state(state)
            case "PROTO" | "FRAME" | "READONLY_BUFFER" | "STOP":
                pass
            case _ if kind in _CONSTANTS:
                stack.append(_CONSTANTS[kind]())
            case _:
                raise _NotPlainError(f"the instruction {kind}")
    return stack.pop()
