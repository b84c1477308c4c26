"""The specs and prompts that ship with the package."""

from pathlib import Path


def shipped() -> dict[str, Path]:
    """Each spec, by its name."""
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.yaml"))}
