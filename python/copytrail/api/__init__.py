"""The public calls. They choose a corpus, and whether the work runs here or on Dask."""
