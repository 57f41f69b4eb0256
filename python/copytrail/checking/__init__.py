"""From aligned passages to a report."""
