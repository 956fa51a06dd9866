"""LaTeX read strictly into a tree, and laid out by the rules of TeX with the font and nodes of ziamath."""
