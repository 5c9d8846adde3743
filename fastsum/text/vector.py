"""Vector instructions for kernels, written in LLVM's portable form so that they compile for x86 and Arm alike.

None checks bounds: each reads up to WIDTH bytes past its position, so callers pad their buffers.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

WIDTH = 16
_BYTES = ir.VectorType(ir.IntType(8), WIDTH)
_WORD = ir.IntType(64)


def _address(context: Any, builder: Any, array_type: Any, array: Any, position: Any) -> Any:
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [position])


def _load(builder: Any, address: Any, kind: Any) -> Any:
    return builder.load(builder.bitcast(address, kind.as_pointer()), align=1, typ=kind)


def _splat(value: int) -> Any:
    return ir.Constant(_BYTES, [value] * WIDTH)


def _within(builder: Any, block: Any, first: str, count: int) -> Any:
    return builder.icmp_unsigned("<", builder.sub(block, _splat(ord(first))), _splat(count))


def _bits(builder: Any, lanes: Any) -> Any:
    return builder.zext(builder.bitcast(lanes, ir.IntType(WIDTH)), _WORD)


def _halves(builder: Any, block: Any, length: Any) -> list[Any]:
    """The first `length` bytes of a block, zero-padded, as two integers."""
    lane = builder.insert_element(_splat(0), builder.trunc(length, _BYTES.element), ir.IntType(32)(0))
    limit = builder.shuffle_vector(lane, lane, ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), [0] * WIDTH))
    wanted = builder.icmp_signed("<", ir.Constant(_BYTES, list(range(WIDTH))), limit)
    pair = builder.bitcast(builder.select(wanted, block, _splat(0)), ir.VectorType(_WORD, 2))
    return [builder.extract_element(pair, ir.IntType(32)(half)) for half in (0, 1)]


@intrinsic
def ascii_word(_: Any, data: Any, position: Any) -> Any:
    """Of the run of ASCII letters and digits here: its length, its lower-case key, and a bit for each capital."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        block = _load(builder, _address(context, builder, signature.args[0], *arguments), _BYTES)
        lower = builder.or_(block, _splat(0x20))
        inside = builder.or_(_within(builder, lower, "a", 26), _within(builder, block, "0", 10))
        length = builder.cttz(builder.not_(_bits(builder, inside)), cgutils.true_bit)
        capitals = _bits(builder, _within(builder, block, "A", 26))
        return context.make_tuple(builder, signature.return_type, [length, *_halves(builder, lower, length), capitals])

    return types.UniTuple(types.int64, 4)(data, types.int64), generate


@intrinsic
def key_at(_: Any, data: Any, position: Any, length: Any) -> Any:
    """The `length` bytes here, WIDTH at most, as two integers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        block = _load(builder, _address(context, builder, signature.args[0], *arguments[:2]), _BYTES)
        return context.make_tuple(builder, signature.return_type, _halves(builder, block, arguments[2]))

    return types.UniTuple(types.int64, 2)(data, types.int64, types.int64), generate


@intrinsic
def copy_bytes(_: Any, target: Any, to: Any, source: Any, start: Any, count: Any) -> Any:
    """`target[to : to + count] = source[start : start + count]`, as one memcpy."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        into = _address(context, builder, signature.args[0], *arguments[:2])
        out_of = _address(context, builder, signature.args[2], *arguments[2:4])
        cgutils.raw_memcpy(builder, into, out_of, arguments[4], 1)
        return context.get_dummy_value()

    return types.none(target, types.int64, source, types.int64, types.int64), generate


@intrinsic
def scramble(_: Any, left: Any, right: Any) -> Any:
    """A hash of two integers: the two halves of their 128-bit product, folded together."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        wide = ir.IntType(128)
        salts = (0x2D358DCCAA6C78A5, 0x4B33A62ED433D4A3)
        factors = [builder.zext(builder.xor(x, _WORD(salt)), wide) for x, salt in zip(arguments, salts, strict=True)]
        product = builder.mul(*factors)
        return builder.trunc(builder.xor(product, builder.lshr(product, wide(64))), _WORD)

    return types.int64(types.int64, types.int64), generate
