"""The first three numbers of many lines at once, without touching the rest of each line.

NTU's joint lines have twelve numbers of which three matter, and table readers spend their time on the other nine.
Here numbers such as -0.1234567 are converted eight digits to a 64-bit word; any other spelling goes to `float`.
"""

import numpy as np

_WINDOW = 64  # Bytes of a line that are searched, one for each bit of a word.
_DIGITS = 16  # After the point; two words.
_KEEP_FIRST = np.tril(np.full((_DIGITS + 1, _DIGITS), 0xFF, np.uint8), -1).view(f"V{_DIGITS}").ravel()
_EACH_BYTE = 0x0101010101010101


def leading_triples(text: bytes, starts: np.ndarray) -> np.ndarray:
    """Float32 (lines, 3) for the lines that begin at the offsets `starts`. Raises ValueError on a bad line."""
    padded = text + bytes(2 * _WINDOW)
    chars = np.frombuffer(padded, np.uint8)
    first, end = _word_bounds(padded, starts)
    negative = chars.take(first) == ord("-")
    first += negative
    units = chars.take(first) - np.uint8(ord("0"))
    count = end - first - 2
    fraction, all_digits = _fractions(padded, first + 2, count)
    values = (units + fraction).astype(np.float32)
    values *= 1 - 2 * negative.view(np.int8)
    plain = all_digits & (units < 10) & (chars.take(first + 1) == ord(".")) & (count >= 0) & (count <= _DIGITS)
    triples = values.reshape(3, -1).T
    unusual = np.flatnonzero(~plain.reshape(3, -1).all(axis=0))
    if len(unusual):
        triples[unusual] = [_slowly(text, start) for start in starts[unusual].tolist()]
    return triples


def _windows(padded: bytes, offsets: np.ndarray, width: int) -> np.ndarray:
    """A copy of `width` bytes from each offset, end to end."""
    return np.ndarray(len(padded) - width, f"V{width}", padded, strides=1)[offsets].view(np.uint8)


def _word_bounds(padded: bytes, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where every line's first word begins and ends, then every second word, then every third."""
    spaces = np.packbits(_windows(padded, starts, _WINDOW) == ord(" "), bitorder="little").view("<u8")
    bounds = np.empty((4, len(starts)), np.intp)
    bounds[0] = starts
    for bound in bounds[1:]:
        borrowed = spaces - 1  # Flips the bits up to the lowest one that is set, which marks the next space.
        np.add(starts, np.bitwise_count(spaces ^ borrowed), out=bound)
        spaces &= borrowed
    # A word that runs out of the window gets no length, which sends its line to `float`.
    ends = np.where(bounds[1:] - starts < _WINDOW, bounds[1:] - 1, 0)
    return bounds[:3].ravel(), ends.ravel()


def _fractions(padded: bytes, offsets: np.ndarray, count: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The value of `count` digits after a decimal point at each offset, and whether they are all digits."""
    words = _windows(padded, offsets, _DIGITS).view("<u8")
    words ^= ord("0") * _EACH_BYTE
    words &= _KEEP_FIRST.take(count, mode="clip").view("<u8")
    above_nine = ((words + (0x80 - 10) * _EACH_BYTE) | words) & 0x80 * _EACH_BYTE
    # Each step joins neighbouring groups of digits: ones into pairs, pairs into fours, fours into eights.
    for scale, bits, groups in ((10, 8, 0x00FF00FF00FF00FF), (100, 16, 0x0000FFFF0000FFFF), (10_000, 32, 0xFFFFFFFF)):
        words *= (scale << bits) + 1
        words >>= bits
        words &= groups
    digits = (words[::2] * 10**8 + words[1::2]).view(np.int64)
    return digits / 1e16, (above_nine[::2] | above_nine[1::2]) == 0


def _slowly(text: bytes, start: int) -> tuple[float, float, float]:
    end = text.find(b"\n", start)
    x, y, z = text[start : end if end >= 0 else None].split(None, 3)[:3]
    return float(x), float(y), float(z)
