"""The arithmetic types, and which of them a scan may combine."""
import struct
import sys
from dataclasses import dataclass


@dataclass(frozen=True)
class Scalar:
    name: str
    code: str  # as the struct module has it
    low: float
    high: float
    epsilon: float = 0

    def __str__(self):
        return self.name

    @property
    def is_float(self):
        return self.epsilon > 0

    @property
    def size(self):
        return struct.calcsize(self.code)

    def holds(self, other):
        return self.low <= other.low and other.high <= self.high

    def wrap(self, value):
        return (value - self.low) % (self.high - self.low + 1) + self.low

    def pack(self, values):
        return struct.pack(f"{len(values)}{self.code}", *values)

    def unpack(self, data):
        return struct.unpack(f"{len(data) // self.size}{self.code}", data)


def integer(name, code):
    count = 256 ** struct.calcsize(code)
    low = -count // 2 if code.islower() else 0
    return Scalar(name, code, low, low + count - 1)


BOOL = Scalar("bool", "?", 0, 1)
INT = integer("int", "i")
LONG = integer("long long", "q")
INTEGERS = [
    integer("signed char", "b"), integer("unsigned char", "B"), integer("short", "h"),
    integer("unsigned short", "H"), INT, integer("unsigned", "I"), LONG,
    integer("unsigned long long", "Q")]
FLOAT_MAX = (2 - 2.0 ** -23) * 2.0 ** 127
FLOAT = Scalar("float", "f", -FLOAT_MAX, FLOAT_MAX, 2.0 ** -23)
DOUBLE = Scalar("double", "d", -sys.float_info.max, sys.float_info.max, sys.float_info.epsilon)
NUMBERS = INTEGERS + [FLOAT, DOUBLE]


def choose_input_and_output(rng, in_place):
    """The output holds every input, so that the right answer needs no rule for conversion."""
    element = rng.choice(NUMBERS + [INT, INT, INT, FLOAT, FLOAT] + ([] if in_place else [BOOL]))
    if in_place or (element != BOOL and rng.random() < 0.5):
        return element, element
    return element, rng.choice([each for each in NUMBERS if each.holds(element)])


def wide_types(element, output):
    """Types that can carry any sum from the input to the output."""
    if not output.is_float:
        # Either sign will do, since integers wrap.
        return [each for each in INTEGERS if each.size >= output.size]
    exact = [LONG] if not element.is_float and element.size <= 4 else []
    return [output, DOUBLE] + exact


def narrow_types(element, output):
    """Types that may lose a sum. Whether one does, at this size, is for the native run to say."""
    types = [BOOL] + [each for each in INTEGERS if output.is_float or each.size < output.size]
    # Summing floats as floats only rounds, and a float that overflows a small integer is undefined.
    if FLOAT not in (element, output) and output.size >= 4:
        types.append(FLOAT)
    return types
