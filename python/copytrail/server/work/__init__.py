"""The worker process. A job is deleted in the transaction that records its result, and can be
repeated, so a kill at any step loses nothing."""
