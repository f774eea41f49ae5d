"""Which of this computer's addresses a QR code gets."""

import socket
from types import SimpleNamespace

import psutil
import pytest

from webapp.hosts import outward


@pytest.mark.parametrize(
    ("name", "host", "hardware"),
    [
        ("VirtualBox Host-Only Network", "192.168.99.1", ""),
        ("VMware Network Adapter VMnet8", "192.168.80.1", ""),
        ("vEthernet (WSL)", "172.20.0.1", ""),
        ("Ethernet 2", "192.168.56.1", ""),
        ("Ethernet 3", "192.168.57.1", "0A-00-27-00-00-0C"),
        ("Ethernet 4", "192.168.80.1", "00-50-56-C0-00-08"),
        ("docker0", "172.17.0.1", ""),
    ],
)
@pytest.mark.parametrize("real", ["Wi-Fi", "Ethernet"])
def test_a_virtual_adapter_comes_after_the_rooms(monkeypatch, name, host, hardware, real):
    def entries(host, hardware):
        return [
            SimpleNamespace(family=psutil.AF_LINK, address=hardware),
            SimpleNamespace(family=socket.AF_INET, address=host),
        ]

    found = {name: entries(host, hardware), real: entries("192.168.56.17", "3C-22-FB-01-02-03")}
    states = dict.fromkeys(found, SimpleNamespace(isup=True))
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: found)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    assert outward("0.0.0.0") == ["192.168.56.17", host]
