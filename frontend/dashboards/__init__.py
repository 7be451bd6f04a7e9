"""What each analysis shows. The pages and the report both show these."""
