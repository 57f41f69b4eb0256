"""What holds many documents, each a record: tables, JSON Lines, dumps and crawls. All stream."""
