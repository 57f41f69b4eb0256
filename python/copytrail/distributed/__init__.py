"""Indexing and checking on a Dask cluster whose workers share the storage.

Dask schedules, moves data and retries. Every task here can be run again with the same effect.
"""
