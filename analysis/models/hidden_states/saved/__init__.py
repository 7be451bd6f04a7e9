"""A finished fit as plain data, and its use on other tracks."""
