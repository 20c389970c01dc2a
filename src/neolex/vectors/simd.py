"""The innermost step of skip-gram, written as LLVM vector code.

Left to itself the compiler sums each dot product across its lanes separately and takes the sigmoids one at a time,
which costs more than the arithmetic. LLVM lowers these vectors to whatever the processor has, from NEON to AVX-512.
numba caches this code with kernels.py and watches only that file, so touch it after a change here.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 16
"""Floats in a vector, and in a cache line. Rows are padded with zeros to a multiple of this."""

_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_VECTOR = ir.VectorType(_FLOAT, LANES)
_FUSED = ("contract",)
_intrinsic: Any = intrinsic  # callers leave out the first parameter, which numba's own types don't allow for


def aligned_zeros(rows: int, dimensions: int) -> np.ndarray:
    """A padded float32 matrix whose rows start on cache lines."""
    width = -(-dimensions // LANES) * LANES
    memory = np.zeros(rows * width + LANES, np.float32)
    skip = -memory.ctypes.data // 4 % LANES
    return memory[skip : skip + rows * width].reshape(rows, width)


@_intrinsic
def prefetch(_: Any, matrix: Any, row: Any) -> Any:
    """Starts to bring a row into the cache."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        table = _Table(context, builder, signature.args[0], arguments[0])
        start = table.row(arguments[1])
        with cgutils.for_range(builder, table.vectors) as loop:
            _hint(builder, builder.gep(start, [loop.index]))

    return types.void(matrix, types.intp), generate


@_intrinsic
def prefetch_item(_: Any, array: Any, place: Any) -> Any:
    """Starts to bring the first bytes of `array[place]` into the cache."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        items = context.make_array(signature.args[0])(context, builder, arguments[0])
        offset = builder.mul(arguments[1], builder.extract_value(items.strides, 0))
        _hint(builder, builder.gep(builder.bitcast(items.data, cgutils.voidptr_t), [offset]))

    return types.void(array, types.intp), generate


def _hint(builder: Any, address: Any) -> None:
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
    hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(hint, [builder.bitcast(address, cgutils.voidptr_t), _INT(0), _INT(3), _INT(1)])


@_intrinsic
def descend(_: Any, inputs: Any, centre: Any, outputs: Any, rows: Any, labels: Any, rates: Any) -> Any:
    """One step of logistic regression between an input row and eight output rows. In NumPy:

    errors = rates * (labels - sigmoid(outputs[rows] @ inputs[centre]))
    inputs[centre], outputs[rows] += errors @ outputs[rows], outer(errors, inputs[centre])

    A row that is listed twice takes only its first update.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        source = _Table(context, builder, signature.args[0], arguments[0])
        target = _Table(context, builder, signature.args[2], arguments[2])
        word = source.row(arguments[1])
        others = [target.row(row) for row in cgutils.unpack_tuple(builder, arguments[3])]
        wanted, speeds = (_packed(builder, cgutils.unpack_tuple(builder, values)) for values in arguments[4:])

        sums = [cgutils.alloca_once_value(builder, _VECTOR(None)) for _ in others]
        with cgutils.for_range(builder, source.vectors) as loop:
            x = builder.load(builder.gep(word, [loop.index]), align=4)
            for total, other in zip(sums, others, strict=True):
                y = builder.load(builder.gep(other, [loop.index]), align=4)
                builder.store(_multiply_add(builder, x, y, builder.load(total)), total)
        dots = _lane_sums(builder, [builder.load(total) for total in sums])
        errors = builder.fmul(speeds, builder.fsub(wanted, _sigmoid(builder, dots)))
        spread = [_shuffled(builder, errors, errors, [lane] * LANES) for lane in range(len(others))]

        with cgutils.for_range(builder, source.vectors) as loop:
            place = builder.gep(word, [loop.index])
            x, change = builder.load(place, align=4), _VECTOR(None)
            addresses = [builder.gep(other, [loop.index]) for other in others]
            before = [builder.load(address, align=4) for address in addresses]
            for error, address, y in reversed(list(zip(spread, addresses, before, strict=True))):
                change = _multiply_add(builder, error, y, change)
                builder.store(_multiply_add(builder, error, x, y), address, align=4)
            builder.store(builder.fadd(x, change), place, align=4)

    floats = types.UniTuple(types.float32, 8)
    indices = types.UniTuple(types.intp, 8)
    return types.void(inputs, types.intp, outputs, indices, floats, floats), generate


class _Table:
    """A matrix from `aligned_zeros`, seen as rows of vectors."""

    def __init__(self, context: Any, builder: Any, kind: Any, value: Any) -> None:
        array = context.make_array(kind)(context, builder, value)
        width = builder.extract_value(array.shape, 1)
        self.builder, self.vectors = builder, builder.udiv(width, width.type(LANES))
        self.data = builder.bitcast(array.data, _VECTOR.as_pointer())

    def row(self, number: Any) -> Any:
        return self.builder.gep(self.data, [self.builder.mul(number, self.vectors)])


def _multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Any:
    return builder.fadd(builder.fmul(a, b, flags=_FUSED), c, flags=_FUSED)


def _shuffled(builder: Any, a: Any, b: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.VectorType(_INT, len(lanes))(lanes))


def _packed(builder: Any, values: list[Any]) -> Any:
    vector = ir.VectorType(_FLOAT, len(values))(None)
    for lane, value in enumerate(values):
        vector = builder.insert_element(vector, value, _INT(lane))
    return vector


def _lane_sums(builder: Any, vectors: list[Any]) -> Any:
    """One vector that holds the sum of each of eight, by folding them together in pairs."""

    def folded(a: Any, b: Any, run: int, lanes: int) -> Any:
        low = [lane for lane in range(lanes) if lane // run % 2 == 0]
        return builder.fadd(_shuffled(builder, a, b, low), _shuffled(builder, a, b, [lane + run for lane in low]))

    for run in (8, 4, 2):
        vectors = [folded(a, b, run, 2 * LANES) for a, b in zip(vectors[::2], vectors[1::2], strict=True)]
    return folded(vectors[0], vectors[0], 1, LANES)


def _sigmoid(builder: Any, x: Any) -> Any:
    """With exp(x) taken as ((1 + x/32) / (1 - x/32)) ** 16, which is off by less than 0.001.

    Beyond 32 either way that turns back, so x stops there.
    """
    for comparison, bound in ((">", x.type([32.0] * 8)), ("<", x.type([-32.0] * 8))):
        x = builder.select(builder.fcmp_ordered(comparison, x, bound), bound, x)
    one, step = x.type([1.0] * 8), builder.fmul(x, x.type([1 / 32] * 8))
    up, down = builder.fadd(one, step), builder.fsub(one, step)
    for _ in range(4):
        up, down = builder.fmul(up, up), builder.fmul(down, down)
    return builder.fdiv(up, builder.fadd(up, down))
