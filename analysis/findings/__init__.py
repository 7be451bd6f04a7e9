"""What a result says, in plain sentences that are written from its own tables."""
