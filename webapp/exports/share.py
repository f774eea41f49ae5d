"""A link that phones can open, and its QR code. It comes by POST, to keep sentences out of logs."""

import re
from typing import Annotated, Literal
from urllib.parse import urlsplit

import msgspec
import segno

from webapp.errors import Refusal
from webapp.hosts import EVERY_INTERFACE, authority, is_local, outward
from webapp.launch import Launch

# The most bytes that the largest QR code holds.
QR_BYTES = 2953


class ShareRequest(msgspec.Struct):
    """The page's address as the browser has it, and the rest of the link, with any lesson."""

    page: Annotated[str, msgspec.Meta(pattern="^https?://", max_length=2000)]
    fragment: str


class Shared(msgspec.Struct):
    """What the Share page shows."""

    page: str
    # `loopback`: only this computer is listened to. `offline`: this computer is on no network.
    reach: Literal["anyone", "network", "loopback", "offline"]
    command: str
    other_hosts: list[str]
    # An image's URL; or else none, and a `problem` that says why.
    qr: str | None
    problem: str


def share(asked: ShareRequest, launch: Launch) -> Shared:
    listening = launch.host
    try:
        url = urlsplit(asked.page)
        host, port = url.hostname or "", url.port
    except ValueError:
        raise Refusal("The page’s address cannot be read. Send a full http:// address.") from None
    command = launch.network_command if is_local(host) else ""
    shared = Shared(asked.page, "anyone", command, [], None, "")
    if is_local(host):
        if hosts := outward(listening):
            shared.page = url._replace(netloc=authority(hosts[0], port)).geturl()
            shared.reach, shared.other_hosts = "network", hosts[1:]
        else:
            shared.reach = "offline" if listening in EVERY_INTERFACE else "loopback"
    link = (shared.page + asked.fragment).encode()
    shared.problem = _problem(link, asked.fragment)
    if not shared.problem:
        code = segno.make_qr(link, error="L")
        shared.qr = code.svg_data_uri(light="white", omitsize=True)
    return shared


def _problem(link: bytes, fragment: str) -> str:
    if re.search("(^|[#&])model=saved(:|%3A)", fragment):
        return (
            "This network is too large for a link and is kept only in this browser, so the link "
            "opens nowhere else and has no QR code. Save the network as a file under Customise "
            "and send that, or export an offline copy."
        )
    if len(link) > QR_BYTES:
        return (
            f"This link is too long for a QR code: it has {len(link):,} characters, and a code "
            f"holds {QR_BYTES:,}. Copy the link and send it, or use a shorter sentence or a "
            "shipped model."
        )
    return ""
