"""Work done outside requests. The row is the truth, and the message is only a doorbell."""
