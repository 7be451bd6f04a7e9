"""What leaves the product as a file: the report and the zip."""
