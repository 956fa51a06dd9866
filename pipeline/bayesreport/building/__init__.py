"""One report or many, their files, rebuilds on change, and verification."""
