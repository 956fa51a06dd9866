"""A document as an HTML page: for a screen, or for the PDF to be laid out from."""
