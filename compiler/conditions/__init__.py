"""The language of `domains.*.where` and `select.keep`."""
