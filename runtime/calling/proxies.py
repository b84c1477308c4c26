"""The proxy that the environment names for an address."""

from contextlib import suppress
from fnmatch import fnmatch
from ipaddress import ip_address, ip_network
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from ...compiler.errors import BadInput, Problem


def proxy_for(url: str) -> str | None:
    address, proxies = urlsplit(url), getproxies()
    scheme = address.scheme if address.scheme in proxies else "all"
    if scheme not in proxies or proxy_bypass(address.netloc):
        return None
    if any(_covers(entry.strip(), address.hostname or "") for entry in proxies.get("no", "").split(",")):
        return None
    proxy = proxies[scheme] if "://" in proxies[scheme] else f"http://{proxies[scheme]}"
    with suppress(ValueError):
        parts = urlsplit(proxy)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return proxy
    # Its value may hold a password.
    hint = f"give it as http://HOST:PORT, or put {address.hostname} in NO_PROXY"
    raise BadInput(Problem(f"{scheme.upper()}_PROXY is not the address of an HTTP proxy", hint=hint))


def _covers(entry: str, host: str) -> bool:
    """The forms in NO_PROXY that urllib does not know: 10.0.0.0/8 and *.example.org."""
    try:
        return ip_address(host) in ip_network(entry, strict=False)
    except ValueError:
        return entry.startswith("*") and fnmatch(host, entry.lower())
