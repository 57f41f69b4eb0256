"""The Rust core. It is a package so that import-linter can see who uses it."""

from copytrail._native._native import *  # noqa: F403
