"""What hidden states are like, and whether they suit."""
