"""From fixes as a tag really takes them to steps of about one length."""
