"""States through time, whatever gave them, and the budgets, switches and exposure in them."""
