"""GPS fixes, their cleaning, and the regular steps derived from them."""
