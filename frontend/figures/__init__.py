"""One chart in each file, from result tables to a Plotly figure."""
