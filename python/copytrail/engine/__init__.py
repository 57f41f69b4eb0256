"""From a document to its report, and the rules on identity."""
