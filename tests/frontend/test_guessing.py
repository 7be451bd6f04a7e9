"""Wrong passwords pause the client that sent them, also behind the proxy."""

import pytest
from django.test import Client

PASSWORD = "a kestrel hovers"


@pytest.fixture(autouse=True)
def behind_the_proxy(lab, settings):
    settings.PUBLIC_URL = "https://lab.example.org"
    lab.owner.set_password(PASSWORD)
    lab.owner.save()


def sign_in(password, forwarded_for, peer="172.18.0.1", path="/sign-in/"):
    client = Client(REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded_for)
    return client.post(path, {"username": "owner", "password": password}).status_code


@pytest.mark.parametrize("path", ["/sign-in/", "/admin/login/"])
def test_a_guesser_locks_out_nobody_else(path):
    assert [sign_in("guess", "192.0.2.1", path=path) for _ in range(6)] == [200] * 5 + [429]
    assert (sign_in(PASSWORD, "192.0.2.2"), sign_in(PASSWORD, "192.0.2.1")) == (302, 429)


@pytest.mark.parametrize(
    ("forged", "peer", "url"),
    [
        ("198.51.100.{}, 192.0.2.1", "127.0.0.1", "https://lab.example.org"),
        ("2001:db8::{}", "127.0.0.1", "https://lab.example.org"),
        ("nonsense {}", "127.0.0.1", "https://lab.example.org"),
        ("198.51.100.{}", "11.0.0.1", "https://lab.example.org"),
        ("198.51.100.{}", "127.0.0.1", ""),
    ],
)
def test_a_client_cannot_pass_for_many(settings, forged, peer, url):
    settings.PUBLIC_URL = url
    assert [sign_in("guess", forged.format(n), peer) for n in range(6)] == [200] * 5 + [429]


def test_guesses_from_many_addresses_are_limited_too():
    assert [sign_in("guess", f"192.0.2.{n}") for n in range(60)] == [200] * 59 + [429]
    assert sign_in(PASSWORD, "198.51.100.1") == 429
