"""HTML, and the formats that hold it or are shown through it."""
