"""Results for sharing, with nothing that says where the animals were."""
