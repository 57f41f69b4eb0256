"""By the number of a source, as on the page."""

INKS = [
    tuple(bytes.fromhex(digits))
    for digits in ("54591a", "a4262c", "0b57a4", "1b6b35", "6b3fa0", "8a4b00", "00666b", "9b1b6a")
]
WASHES = [
    tuple(bytes.fromhex(digits))
    for digits in ("e4e9a8", "fccfcc", "c5dffa", "c3eacb", "e0d0f6", "fcdca8", "b8e9e9", "f8cbe8")
]
