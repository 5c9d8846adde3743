"""Vector instructions for kernels, written in LLVM's portable form so that they compile for x86 and Arm alike.

None checks bounds: each reads up to BLOCK bytes past its position, so callers pad their buffers. Bytes are given
as an array or as an address.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

# numba's own annotation has callers pass the typing context too.
intrinsic: Callable[[Any], Callable[..., Any]] = extending.intrinsic

WIDTH = 16  # bytes in a word's key
BLOCK = 64  # bytes searched at once for the starts of tokens
LANES = 16  # 32-bit integers moved at once
UNITS = 64  # of a network, which stay in vector registers
_BYTE, _LANE, _WORD = ir.IntType(8), ir.IntType(32), ir.IntType(64)
_LANES = ir.VectorType(_LANE, LANES)
_BYTES = ir.VectorType(_BYTE, WIDTH)
_UNITS = ir.VectorType(ir.FloatType(), UNITS)


def _address(context: Any, builder: Any, array_type: Any, array: Any, position: Any) -> Any:
    if isinstance(array_type, types.Integer):
        return builder.inttoptr(builder.add(array, position), _BYTE.as_pointer())
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [position])


def _load(builder: Any, address: Any, kind: Any) -> Any:
    return builder.load(builder.bitcast(address, kind.as_pointer()), align=1, typ=kind)


def _three_shifts(builder: Any, address: Any) -> list[Any]:
    return [_load(builder, builder.gep(address, [_WORD(shift)]), _BYTES) for shift in range(3)]


def _splat(value: int, kind: Any = _BYTES) -> Any:
    return ir.Constant(kind, [value] * kind.count)


def _spread(builder: Any, value: Any, kind: Any) -> Any:
    value = value if value.type == kind.element else builder.trunc(value, kind.element)
    lane = builder.insert_element(_splat(0, kind), value, _LANE(0))
    return builder.shuffle_vector(lane, lane, _splat(0, ir.VectorType(_LANE, kind.count)))


def _lanes(builder: Any, block: Any, first: str, count: int) -> Any:
    """Whether each byte is one of the `count` from `first` on."""
    return builder.icmp_unsigned("<", builder.sub(block, _splat(ord(first), block.type)), _splat(count, block.type))


def _bits(builder: Any, lanes: Any) -> Any:
    return builder.zext(builder.bitcast(lanes, ir.IntType(lanes.type.count)), _WORD)


def _within(builder: Any, block: Any, first: str, count: int) -> Any:
    return _bits(builder, _lanes(builder, block, first, count))


def _lower(builder: Any, block: Any) -> Any:
    return builder.or_(block, _splat(0x20, block.type))  # digits have that bit already


def _alphanumeric(builder: Any, block: Any) -> Any:
    return _bits(
        builder, builder.or_(_lanes(builder, _lower(builder, block), "a", 26), _lanes(builder, block, "0", 10))
    )


def _leading(builder: Any, bits: Any) -> Any:
    """How many of the lowest bits are set, without the top one."""
    return builder.cttz(builder.or_(builder.not_(bits), _WORD(1 << BLOCK - 1)), cgutils.true_bit)


def _halves(builder: Any, block: Any, length: Any) -> list[Any]:
    """The first `length` bytes of a block, zero-padded, as two integers."""
    wanted = builder.icmp_signed("<", ir.Constant(_BYTES, list(range(WIDTH))), _spread(builder, length, _BYTES))
    pair = builder.bitcast(builder.select(wanted, block, _splat(0)), ir.VectorType(_WORD, 2))
    return [builder.extract_element(pair, _LANE(half)) for half in (0, 1)]


@intrinsic
def ascii_word(_: Any, data: Any, position: Any) -> Any:
    """Of the run of ASCII letters and digits here: its length, its lower-case key, and a bit for each capital."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        block = _load(builder, _address(context, builder, signature.args[0], *arguments), _BYTES)
        length = builder.cttz(builder.not_(_alphanumeric(builder, block)), cgutils.true_bit)
        lower, capitals = _lower(builder, block), _within(builder, block, "A", 26)
        return context.make_tuple(builder, signature.return_type, [length, *_halves(builder, lower, length), capitals])

    return types.UniTuple(types.int64, 4)(data, types.int64), generate


@intrinsic
def block_masks(_: Any, data: Any, position: Any) -> Any:
    """For the BLOCK bytes here, a bit for each: ASCII letter or digit; capital; and sign that can matter."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        block = _load(builder, _address(context, builder, signature.args[0], *arguments), ir.VectorType(_BYTE, BLOCK))
        lanes = _lanes(builder, block, "\xc0", 0x40)  # the first byte of any other character
        for first, count in ("\n", 4), ("!", 2), ("&", 2), (".", 1), (">", 3), *((c, 1) for c in "]`|~"):
            lanes = builder.or_(lanes, _lanes(builder, block, first, count))
        emoji_codes = builder.and_(
            _within(builder, block, ":", 1), builder.lshr(_within(builder, block, "_", 28), _WORD(1))
        )
        signs = builder.or_(_bits(builder, lanes), emoji_codes)
        masks = [_alphanumeric(builder, block), _within(builder, block, "A", 26), signs]
        return context.make_tuple(builder, signature.return_type, masks)

    return types.UniTuple(types.int64, 3)(data, types.int64), generate


@intrinsic
def blank_mask(_: Any, data: Any, position: Any) -> Any:
    """For the BLOCK bytes here, a bit for each blank, control character or closing parenthesis."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        block = _load(builder, _address(context, builder, signature.args[0], *arguments), ir.VectorType(_BYTE, BLOCK))
        return _bits(builder, builder.or_(_lanes(builder, block, "\0", 0x21), _lanes(builder, block, ")", 1)))

    return types.int64(data, types.int64), generate


@intrinsic
def name_length(_: Any, data: Any, position: Any) -> Any:
    """How many bytes from here on could be in an address: Latin letters, digits and "._+-". Less than BLOCK."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        block = _load(builder, _address(context, builder, signature.args[0], *arguments), ir.VectorType(_BYTE, BLOCK))
        bits = _alphanumeric(builder, block)
        for first, count in ("+", 1), ("-", 2), ("_", 1), ("\x80", 0x40), ("\xc3", 3):
            bits = builder.or_(bits, _within(builder, block, first, count))
        return _leading(builder, bits)

    return types.int64(data, types.int64), generate


@intrinsic
def run_length(_: Any, data: Any, position: Any) -> Any:
    """How many bytes from here on are ASCII letters or digits, or not ASCII. Less than BLOCK."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        block = _load(builder, _address(context, builder, signature.args[0], *arguments), ir.VectorType(_BYTE, BLOCK))
        return _leading(builder, builder.or_(_alphanumeric(builder, block), _within(builder, block, "\x80", 0x80)))

    return types.int64(data, types.int64), generate


@intrinsic
def mask_of(_: Any, data: Any, position: Any, lowest: Any, count: Any) -> Any:
    """For the BLOCK bytes here, a bit for each that is one of the `count` from `lowest` on."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.VectorType(_BYTE, BLOCK)
        block = _load(builder, _address(context, builder, signature.args[0], *arguments[:2]), kind)
        first, size = (_spread(builder, argument, kind) for argument in arguments[2:])
        return _bits(builder, builder.icmp_unsigned("<", builder.sub(block, first), size))

    return types.int64(data, types.int64, types.int64, types.int64), generate


@intrinsic
def copy_lanes(_: Any, target: Any, to: Any, source: Any, start: Any) -> Any:
    """`target[to : to + LANES] = source[start : start + LANES]`"""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        into = builder.bitcast(_address(context, builder, signature.args[0], *arguments[:2]), _LANES.as_pointer())
        builder.store(_load(builder, _address(context, builder, signature.args[2], *arguments[2:]), _LANES), into, 1)
        return context.get_dummy_value()

    return types.none(target, types.int64, source, types.int64), generate


@intrinsic
def prefetch(_: Any, data: Any, position: Any) -> Any:
    """Start loading this into the cache. Any address is safe."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = builder.bitcast(_address(context, builder, signature.args[0], *arguments), _BYTE.as_pointer())
        kind = ir.FunctionType(ir.VoidType(), [address.type, _LANE, _LANE, _LANE])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, _LANE(0), _LANE(3), _LANE(1)])  # to read, to keep, of data
        return context.get_dummy_value()

    return types.none(data, types.int64), generate


@intrinsic
def eight_bytes(_: Any, data: Any, position: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _load(builder, _address(context, builder, signature.args[0], *arguments), _WORD)

    return types.int64(data, types.int64), generate


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.true_bit)

    return types.int64(types.int64), generate


@intrinsic
def count_bits(_: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), generate


@intrinsic
def store_key(_: Any, data: Any, position: Any, low: Any, high: Any) -> Any:
    """Write the WIDTH bytes that two integers hold."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature.args[0], *arguments[:2])
        vector = ir.Constant(ir.VectorType(_WORD, 2), None)
        for half in (0, 1):
            vector = builder.insert_element(vector, arguments[2 + half], _LANE(half))
        builder.store(vector, builder.bitcast(address, vector.type.as_pointer()), align=1)
        return context.get_dummy_value()

    return types.none(data, types.int64, types.int64, types.int64), generate


@intrinsic
def store_four(_: Any, data: Any, position: Any, value: Any) -> Any:
    """Write the low four bytes of an integer."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature.args[0], *arguments[:2])
        builder.store(builder.trunc(arguments[2], _LANE), builder.bitcast(address, _LANE.as_pointer()), align=1)
        return context.get_dummy_value()

    return types.none(data, types.int64, types.int64), generate


@intrinsic
def has_triple(_: Any, data: Any, position: Any, length: Any) -> Any:
    """Whether one of the `length` bytes here, WIDTH at most, is an ASCII letter that the next two repeat."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature.args[0], *arguments[:2])
        first, *others = (_lower(builder, block) for block in _three_shifts(builder, address))
        differences = builder.or_(*(builder.xor(first, other) for other in others))
        triples = builder.and_(_within(builder, differences, "\0", 1), _within(builder, first, "a", 26))
        return builder.icmp_signed("<", builder.cttz(triples, cgutils.false_bit), arguments[2])

    return types.boolean(data, types.int64, types.int64), generate


@intrinsic
def has_scheme(_: Any, data: Any, position: Any, length: Any) -> Any:
    """Whether "://" starts at one of the `length` bytes here, WIDTH at most."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        blocks = _three_shifts(builder, _address(context, builder, signature.args[0], *arguments[:2]))
        colon, slash, second = (builder.xor(block, _splat(sign)) for block, sign in zip(blocks, b"://", strict=True))
        starts = _within(builder, builder.or_(colon, builder.or_(slash, second)), "\0", 1)
        return builder.icmp_signed("<", builder.cttz(starts, cgutils.false_bit), arguments[2])

    return types.boolean(data, types.int64, types.int64), generate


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
def either(_: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """One of two integers, without a branch. LLVM would otherwise make one wherever it expects that to be faster."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        chosen = builder.select(*arguments)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return types.int64(types.boolean, types.int64, types.int64), generate


@intrinsic
def rectified_sum(_: Any, hidden: Any, output: Any, inputs: Any, first: Any, stride: Any, count: Any) -> Any:
    """`maximum(inputs[first::stride][:count] @ hidden[:count] + hidden[count], 0) @ output[:UNITS]`, on flat indexes.

    Its sums run in one order, on any machine.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first, stride, count = arguments[3:]

        def read(array: int, position: Any, kind: Any = _UNITS) -> Any:
            return _load(builder, _address(context, builder, signature.args[array], arguments[array], position), kind)

        held = cgutils.alloca_once_value(builder, read(0, builder.mul(count, _WORD(UNITS))))
        with cgutils.for_range(builder, count) as loop:
            value = read(2, builder.add(first, builder.mul(loop.index, stride)), _UNITS.element)
            weighed = builder.fmul(_spread(builder, value, _UNITS), read(0, builder.mul(loop.index, _WORD(UNITS))))
            builder.store(builder.fadd(builder.load(held), weighed), held)
        units, zero = builder.load(held), _splat(0, _UNITS)
        terms = builder.fmul(builder.select(builder.fcmp_ordered(">", units, zero), units, zero), read(1, _WORD(0)))
        while half := terms.type.count // 2:
            picks = (ir.Constant(ir.VectorType(_LANE, half), list(range(at, at + half))) for at in (0, half))
            terms = builder.fadd(*(builder.shuffle_vector(terms, terms, pick) for pick in picks))
        return builder.extract_element(terms, _LANE(0))

    return types.float32(hidden, output, inputs, types.int64, types.int64, types.int64), generate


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
