import gzip
import socket
import ssl
import tracemalloc
import zlib
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from skillsleuth.net.client import HttpClient
from skillsleuth.net.errors import NetworkError, RefusedError, TimedOutError
from skillsleuth.net.pacing import RateLimit, retry_after
from tests.support.waits import skip_waits
from tests.support.web import endless, in_turn, page, serve


@pytest.fixture
def site():
    with serve() as site:
        yield site


@pytest.fixture
def client(site):
    with HttpClient(allowed_hosts=[site.host]) as client:
        yield client


def test_a_request_says_who_sends_it(site, client):
    url = site.add("/a?b=1", page("made", status=201, Content_Type="text/plain"))
    response = client.request("post", url, headers={"X-Key": "k"}, body=b"{}")
    assert (response.status, response.body, response.url) == (201, b"made", url)
    assert response.headers["content-type"] == "text/plain"
    (seen,) = site.requests
    assert (seen.method, seen.body, seen.headers["X-Key"]) == ("POST", b"{}", "k")
    assert seen.headers["User-Agent"].startswith("SkillSleuth/")


def test_a_login_in_the_url_is_sent_as_basic_authentication(site, client):
    client.get(f"http://me:secret@{site.host}/")
    assert site.requests[0].headers["Authorization"] == "Basic bWU6c2VjcmV0"


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
def test_loopback_is_refused_however_it_is_spelled(site, host):
    with pytest.raises(RefusedError, match="--allow-host"):
        HttpClient().get(f"http://{host}:{site.server_port}/")
    assert not site.requests


def test_allowing_one_port_does_not_allow_another(site):
    with serve() as other, pytest.raises(RefusedError):
        HttpClient(allowed_hosts=[other.host]).get(site.add("/", page()))
    assert HttpClient(allowed_hosts=["127.0.0.1"]).get(site.add("/", page())).status == 200


def test_a_redirect_to_a_private_address_is_refused(site, client):
    with serve() as inner:
        url = site.add("/", page(status=302, Location=inner.add("/admin", page())))
        with pytest.raises(RefusedError):
            client.get(url)
        assert not inner.requests


def test_trust_covers_the_typed_host_only(site):
    assert HttpClient().get(site.add("/", page("hi")), trusted=True).body == b"hi"
    away = site.add("/away", page(status=302, Location=f"http://localhost:{site.server_port}/"))
    with pytest.raises(RefusedError):
        HttpClient().get(away, trusted=True)


def test_the_connection_goes_to_the_address_that_was_checked(site, monkeypatch):
    monkeypatch.setattr("skillsleuth.net.client.resolve", lambda *_: [ip_address("127.0.0.1")])
    HttpClient(allowed_hosts=["skill.invalid"]).get(f"http://skill.invalid:{site.server_port}/")
    assert site.requests[0].headers["Host"] == f"skill.invalid:{site.server_port}"


@pytest.mark.parametrize(
    "url", ["", "ftp://localhost/", "file:///notes.txt", "http://", "http://[", "http://a:99999/"]
)
def test_only_web_urls_are_accepted(url):
    with pytest.raises(RefusedError, match="not a valid"):
        HttpClient().get(url)


def test_offline_makes_no_connection(site):
    with pytest.raises(RefusedError, match="offline"):
        HttpClient(allowed_hosts=[site.host], offline=True).get(site.add("/", page()), trusted=True)
    assert not site.requests


def test_redirects_are_followed_on_request(site, client):
    end = site.add("/end", page("there"))
    start = site.add("/start", page(status=303, Location="end"))
    assert client.request("POST", start, body=b"x").url == end
    assert [seen.method for seen in site.requests] == ["POST", "GET"]
    assert client.get(start, follow_redirects=False).status == 303
    with pytest.raises(NetworkError, match="redirected more than"):
        client.get(site.add("/loop", page(status=302, Location="/loop")))


def test_credentials_stay_with_their_origin(site):
    with serve() as other:
        url = site.add("/", page(status=307, Location=other.add("/", page())))
        HttpClient(allowed_hosts=["127.0.0.1"]).get(url, headers={"X-Key": "k", "Accept": "a/b"})
        assert "X-Key" not in other.requests[0].headers
        assert other.requests[0].headers["Accept"] == "a/b"


def test_an_endless_body_is_refused_or_cut(site, client):
    url = site.add("/", endless(b"x" * 999))
    with pytest.raises(NetworkError, match="more than 5,000 bytes"):
        client.get(url, max_bytes=5000)
    response = client.get(url, max_bytes=5000, truncate=True)
    assert (len(response.body), response.truncated) == (5000, True)
    assert not client.get(site.add("/fits", page("x" * 5000)), max_bytes=5000).truncated


def test_compression_is_undone_within_the_cap(site, client):
    text = b"policy " * 50_000
    assert (
        client.get(site.add("/", page(gzip.compress(text), Content_Encoding="gzip"))).body == text
    )
    bomb = site.add("/bomb", page(gzip.compress(bytes(50_000_000)), Content_Encoding="gzip"))
    tracemalloc.start()
    with pytest.raises(NetworkError, match="more than"):
        client.get(bomb, max_bytes=100_000)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 5_000_000
    with pytest.raises(NetworkError, match="damaged"):
        client.get(site.add("/bad", page("plain", Content_Encoding="gzip")))


@pytest.mark.parametrize("opening", [b"HTTP/1.0 200 OK\r\nX-Slow: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_the_deadline_holds_against_a_drip(site, client, opening):
    with pytest.raises(TimedOutError, match=r"within 0\.3 s"):
        client.get(site.add("/", endless(b"x", 0.02, opening)), timeout=0.3)


def test_a_live_stream_is_cut_at_the_deadline(site, client):
    response = client.get(site.add("/", endless(b"x", 0.02)), timeout=1, truncate=True)
    assert response.truncated
    assert response.body.startswith(b"x")


def test_only_safe_requests_are_retried(site, client, monkeypatch):
    waits = skip_waits(monkeypatch)
    hang_up, busy = (lambda handler: None), page(status=503)
    assert client.get(site.add("/", in_turn(hang_up, busy, page("ok")))).body == b"ok"
    assert client.request("POST", site.add("/", in_turn(busy, page()))).status == 503
    assert client.request("POST", site.add("/", in_turn(busy, page())), retries=1).status == 200
    assert waits == [0.25, 0.5, 0.25]


def test_a_retry_after_beyond_the_deadline_is_not_waited_for(site, client):
    assert client.get(site.add("/", page(status=429, Retry_After="3600"))).status == 429
    assert len(site.requests) == 1


def test_a_closed_port_gives_a_plain_message():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(NetworkError, match=r"failed \(connection refused\)"):
            HttpClient().get(f"http://127.0.0.1:{ours.getsockname()[1]}", trusted=True, retries=0)


def test_the_rate_limit_spaces_each_host_apart():
    limit = RateLimit(2)
    assert [limit.reserve("a", 10), limit.reserve("a", 10), limit.reserve("a", 11)] == [0, 2, 3]
    assert limit.reserve("b", 11) == limit.reserve("a", 60) == 0


def test_the_certificate_is_checked_against_the_name(tmp_path, monkeypatch):
    pem = self_signed("localhost", tmp_path / "localhost.pem")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    monkeypatch.setattr("skillsleuth.net.client.resolve", lambda *_: [ip_address("127.0.0.1")])
    with serve(tls) as site:
        site.add("/", page("secure"))
        url = f"https://localhost:{site.server_port}/"
        with pytest.raises(NetworkError, match="no secure connection"):
            HttpClient().get(url, trusted=True)
        monkeypatch.setenv("SSL_CERT_FILE", str(pem))
        client = HttpClient()
        assert client.get(url, trusted=True).body == b"secure"
        with pytest.raises(NetworkError, match="mismatch"):
            client.get(url.replace("localhost", "other.invalid"), trusted=True)


def self_signed(host, file):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string(f"CN={host}")
    now, day = datetime.now(UTC), timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(secret + certificate.public_bytes(pem))
    return file


def test_retry_after_may_be_a_date():
    hour = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    assert 3000 < retry_after({"retry-after": hour}) <= 3600
    assert retry_after({"retry-after": "soon"}) == 0


def test_deflate_is_read_with_or_without_its_header(site, client):
    for body in (zlib.compress(b"words"), zlib.compress(b"words", wbits=-15)):
        assert client.get(site.add("/", page(body, Content_Encoding="deflate"))).body == b"words"
