"""Text to `Claim` and back."""
