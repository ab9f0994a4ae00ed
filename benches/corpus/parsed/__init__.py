"""Tasks whose truth comes from a parser, or from the generator that wrote the document. See ../README.md."""
