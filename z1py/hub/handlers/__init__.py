"""A handler for each operation; the files mirror z1py/contract/."""
