"""Archives on disk or in memory: shards, transactions and upkeep."""
