"""Course exports: what their files are called, and whose they are."""
