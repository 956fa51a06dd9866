"""From results or a document to the bytes of each format."""
