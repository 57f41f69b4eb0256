"""What is set aside or left out."""
