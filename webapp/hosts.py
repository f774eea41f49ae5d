"""The addresses at which other devices can reach this computer. Nothing here sends a packet."""

import socket
from ipaddress import ip_address

EVERY_INTERFACE = ("0.0.0.0", "::")
# Adapters that lead to containers, virtual machines and tunnels, not to the room's Wi-Fi.
_VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "wg")
# Windows has longer names, with one of these anywhere in them.
_VIRTUAL_WORDS = ("virtual", "vmware", "vpn", "tailscale", "zerotier", "wireguard", "bluetooth")
# It may also say only “Ethernet 2”. Then VirtualBox's usual address gives it away, or the way
# that VirtualBox and VMware begin the hardware address on the host's side.
_VIRTUALBOX_HOST = "192.168.56.1"
_VIRTUAL_HARDWARE = ("0a:00:27:", "00:50:56:c0:")


def is_local(host: str) -> bool:
    """Whether a host means “this computer” to whoever opens it."""
    try:
        address = ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def outward(listening: str) -> list[str]:
    """The hosts that lead to a server on every interface, the likeliest first; otherwise none."""
    if listening not in EVERY_INTERFACE:
        return []
    import psutil  # noqa: PLC0415 (only a server has adapters, and only a server needs psutil)

    family = socket.AF_INET6 if ":" in listening else socket.AF_INET
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    adapters = psutil.net_if_addrs()
    virtual = {name for name in adapters if _is_virtual(name, [e.address for e in adapters[name]])}
    return [
        entry.address
        for name in sorted(adapters, key=lambda name: name in virtual)
        for entry in adapters[name]
        if name in up and entry.family == family
        if not (is_local(entry.address) or ip_address(entry.address).is_link_local)
    ]


def _is_virtual(name: str, addresses: list[str]) -> bool:
    name = name.lower()
    return (
        name.startswith(_VIRTUAL)
        or any(word in name for word in _VIRTUAL_WORDS)
        or _VIRTUALBOX_HOST in addresses
        or any(each.lower().replace("-", ":").startswith(_VIRTUAL_HARDWARE) for each in addresses)
    )


def authority(host: str, port: int | None) -> str:
    """A host and port as a URL writes them."""
    return (f"[{host}]" if ":" in host else host) + (f":{port}" if port else "")
