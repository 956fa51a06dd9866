"""Messages and their catalogues, and numbers as a report prints them."""
