"""Where `unibrowse serve` listens."""

HOST = "127.0.0.1"
DEFAULT_PORT = 8765


def address(port: int) -> str:
    return f"http://{HOST}:{port}"
