"""The meaning of a claim at one point, in any arithmetic."""
