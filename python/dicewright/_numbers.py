"""Numbers of any Python type, as text that the library reads exactly."""

import numbers
import sys


def plain(value: object) -> object:
    """A NumPy scalar as Python's own kind of value, and anything else as it is."""
    numpy = sys.modules.get("numpy")
    is_scalar = numpy and isinstance(value, numpy.generic | numpy.ndarray) and value.ndim == 0
    return value.item() if is_scalar else value  # type: ignore[attr-defined]


def number_text(value: object) -> str | None:
    """`-3`, `43/9`, `0.25`, `1e-07`, `inf` or `nan`; or None for what isn't a real number.

    A float stands for its shortest decimal, so that 0.1 is a tenth, as it is in a design.
    """
    value = plain(value)
    if isinstance(value, numbers.Rational):
        above, below = int(value.numerator), int(value.denominator)
        return str(above) if below == 1 else f"{above}/{below}"
    if isinstance(value, numbers.Real):
        return repr(float(value))
    decimal = sys.modules.get("decimal")
    if decimal and isinstance(value, decimal.Decimal):
        return "nan" if value.is_nan() else str(value).replace("Infinity", "inf")
    return None


def without_noise(value: object) -> object:
    """A float less the digits that its arithmetic spoils, so that 0.1 + 0.2 is the score 0.3."""
    value = plain(value)
    is_noisy = isinstance(value, float) and not value.is_integer()
    return float(f"{value:.15g}") if is_noisy else value
