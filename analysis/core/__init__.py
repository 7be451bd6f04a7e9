"""What every analysis gives and is described by: specs, tables, summaries and results."""
