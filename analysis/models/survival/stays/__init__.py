"""From bouts to the stays that are modelled, with their variables."""
