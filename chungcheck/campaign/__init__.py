"""A search that goes on from night to night, in slices: one claim, one seed, a few seconds."""
