"""Ways to show a report. Text from users stays text in all of them."""
