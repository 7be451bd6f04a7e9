"""The last stage, alike for every layout: pieces are sorted, linked and merged into bouts."""
