"""Decision trees: C4.5, with the criteria of ID3 and CART on the same grower."""
