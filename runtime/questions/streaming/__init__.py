"""The free stream of candidates: which mode, domain, depth and split comes next."""
