"""The check of a webhook's address, alone: nothing is looked up, and nothing is connected to."""

import socket
from ipaddress import ip_network
from pathlib import Path

import pytest

from pitbook.errors import InvalidError
from pitbook.settings import Settings
from pitbook.webhooks.addresses import allowed_networks, checked_addresses, target_of

PUBLIC = ["93.184.215.14", "2606:2800:21f:cb07:6820:80da:af6b:8b2c"]
NOT_PUBLIC = [
    *("127.0.0.1", "127.9.9.9", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1"),
    *("169.254.0.1", "100.64.0.1", "192.0.0.100", "224.0.0.1", "255.255.255.255"),
    *("::1", "::", "fe80::1", "fe80::1%1", "fd00::1", "fec0::1", "ff0e::1"),
    *("::ffff:127.0.0.1", "::127.0.0.1", "64:ff9b::10.0.0.1", "2002:a00:1::"),
]


@pytest.fixture(autouse=True)
def _no_network(monkeypatch):
    monkeypatch.delattr(socket, "getaddrinfo")


def check(*addresses, allowed=()):
    return checked_addresses("wallet.test", list(map(ip_network, allowed)), lambda _: addresses)


def test_public_addresses_are_given_back_to_connect_to():
    assert check(*PUBLIC) == PUBLIC


@pytest.mark.parametrize("address", NOT_PUBLIC)
def test_one_address_that_is_not_public_refuses_the_host(address):
    with pytest.raises(InvalidError, match="PITBOOK_WEBHOOK_NETWORKS"):
        check(*PUBLIC, address)


def test_a_listed_network_is_allowed_and_no_other():
    assert check("10.2.0.9", "::ffff:10.2.0.9", "fd00::1", allowed=["10.2.0.0/16", "fd00::/8"])
    with pytest.raises(InvalidError, match=r"10\.3\.0\.9"):
        check("10.3.0.9", allowed=["10.2.0.0/16"])


def test_a_host_with_no_address_is_refused():
    with pytest.raises(InvalidError, match="not found"):
        check()


@pytest.mark.parametrize(
    "url",
    [
        *("", "wallet.test", "ftp://wallet.test:21", "file:///a", "http://", "http://[::1"),
        *("http://a.test:0", "http://a.test:99999", "http://u:p@a.test", "http://a.test\\@b.test"),
        *("http://a.test/a b", "http://a.test/\r\nHost: b", "http://é.test"),
        pytest.param("http://a.test/" + "a" * 2000, id="long"),
    ],
)
def test_only_a_plain_http_url_is_taken(url):
    with pytest.raises(InvalidError):
        target_of(url)


def test_a_url_gives_its_host_port_and_path():
    assert target_of("HTTPS://Wallet.test?a=1#b") == (True, "wallet.test", 443, "/?a=1")
    assert target_of("http://[fd00::1]:81/x") == (False, "fd00::1", 81, "/x")


def test_the_setting_lists_networks_or_is_refused_by_name():
    def read(text):
        return list(map(str, allowed_networks(Settings(Path(), {"webhook_networks": text}))))

    assert read("10.2.0.0/16, 127.0.0.1") == ["10.2.0.0/16", "127.0.0.1/32"]
    with pytest.raises(InvalidError, match="PITBOOK_WEBHOOK_NETWORKS"):
        read("intranet")
