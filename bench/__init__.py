"""Measurements on real corpora. `python -m bench --help` lists them."""
