"""What visits have seen, as plain data, and the comparisons that checks share."""
