"""Tables of data, and a reader for each file format."""
