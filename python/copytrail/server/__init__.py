"""The shared service. It needs the extra `server`, and only `copytrail serve` and `key` import it.

The web process answers requests, and writes a job in the same transaction as each change. A worker
process does the jobs. Texts and reports are files, since a database keeps what is deleted.
"""
