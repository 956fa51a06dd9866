"""What a report says and draws of a design."""
