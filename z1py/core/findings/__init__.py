"""A sweep's findings beside the accepted ones, and as files for CI."""
