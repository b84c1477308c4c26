"""The steps of a plan, one short file each."""
