"""Files of each format to pages of text under a header."""
