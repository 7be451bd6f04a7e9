"""What a person sees: pages, forms, figures and the report."""
