"""What the report says: `page_one`, and the blocks of the `section`."""
