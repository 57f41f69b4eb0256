"""Paths, files, threads and messages, for every layer above the model."""
