"""The types that every layer shares. Nothing here reads or writes anything."""

from copytrail._native import VERSION

__all__ = ["VERSION"]
