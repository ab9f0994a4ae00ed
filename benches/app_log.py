"""Writes the log of an invented web shop. `app_log.py 2000` is fixtures/app.log."""

import argparse
import datetime
import itertools
import random
import sys
import uuid
from collections.abc import Callable, Iterator

# How often each event happens, its level, its component and its message.
EVENTS = [
    (260, "INFO", "http", "{ip} {method} {route} {ok} {bytes}B in {ms}ms"),
    (30, "WARN", "http", "{ip} {method} {route} {refused} {bytes}B in {ms}ms"),
    (14, "WARN", "http", "rate limit reached for {ip}, retry after {small}s"),
    (9, "ERROR", "http", "upstream {host}:{port} timed out after {seconds}s"),
    (60, "INFO", "auth", "session opened for {user} from {ip}"),
    (48, "INFO", "auth", "session closed for {user} from {ip}"),
    (22, "WARN", "auth", "login failed for {user} from {ip} (attempt {small})"),
    (70, "INFO", "orders", "order {order} created: items={small} total={price} currency={currency}"),
    (40, "INFO", "orders", "order {order} shipped to {city}"),
    (55, "INFO", "payments", "charged {price} {currency} for order {order} in {ms}ms"),
    (24, "ERROR", "payments", "payment for order {order} declined: {reason} (code {code})"),
    (8, "INFO", "payments", "refunded {price} {currency} for order {order} in {ms}ms"),
    (90, "DEBUG", "cache", "hit key={key} age={age}s"),
    (45, "DEBUG", "cache", "miss key={key}"),
    (12, "INFO", "cache", "evicted {count} entries, {percent}% full"),
    (28, "WARN", "db", 'slow query took {seconds}s: "{query}"'),
    (20, "DEBUG", "db", "pool size=20 idle={small} waiting={small}"),
    (5, "ERROR", "db", "connection to {host}:5432 lost, reconnecting"),
    (50, "INFO", "jobs", "job {uuid} ({job}) started"),
    (44, "INFO", "jobs", "job {uuid} ({job}) finished in {seconds}s"),
    (6, "ERROR", "jobs", "job {uuid} ({job}) failed in {seconds}s"),
    (32, "INFO", "mail", "sent {letter} to <{user}@example.com>"),
    (24, "INFO", "storage", "wrote {path} ({bytes} bytes, sha1 {digest})"),
    (4, "WARN", "storage", "volume /var/lib/shop is {percent}% full"),
]

WORDS = {
    "method": "GET,GET,GET,GET,POST,POST,PUT,DELETE",
    "ok": "200,200,200,200,201,204,304",
    "refused": "400,401,403,404,404,409",
    "port": "8080,8443,9000",
    "user": "amber,birch,cedar,dune42,ember,fjord,garnet,hazel7,indigo,juniper,kestrel,larch,maple,nimbus,onyx",
    "currency": "EUR,EUR,USD,USD,GBP,CHF",
    "city": "Lisbon,Oslo,Dublin,Cape Town,Toronto,Osaka,San Diego,Vienna,Auckland",
    "reason": "card expired,insufficient funds,suspected fraud,issuer unavailable,limit exceeded,invalid card number",
    "job": "reindex,send-digest,resize-images,export-orders,purge-carts",
    "letter": "receipt,receipt,welcome,password-reset,shipping-notice",
    "query": "SELECT * FROM orders WHERE customer_id = $1,UPDATE stock SET count = count - $1 WHERE sku = $2,"
    "DELETE FROM carts WHERE updated_at < $1,SELECT count(*) FROM reviews",
}


def route(rng: random.Random) -> str:
    number = rng.randint(1, 9999)
    plain = ["/", "/health", "/api/v2/cart", "/api/v2/products", "/static/app.css"]
    numbered = [f"/api/v2/products/{number}", f"/api/v2/orders/{number}/items", f"/search?page={number}"]
    return rng.choice(plain + numbered)


VALUES: dict[str, Callable[[random.Random], object]] = {
    "ip": lambda rng: f"{rng.choice(['192.0.2', '198.51.100', '203.0.113'])}.{rng.randint(1, 254)}",
    "route": route,
    "host": lambda rng: f"{rng.choice(['eu', 'us', 'ap'])}-{rng.randint(1, 12)}.example.com",
    "bytes": lambda rng: int(rng.lognormvariate(8, 1.8)),
    "ms": lambda rng: 1 + int(rng.lognormvariate(3.8, 1.2)),
    "seconds": lambda rng: f"{1 + rng.lognormvariate(1, 1):.2f}",
    "small": lambda rng: 1 + int(rng.expovariate(0.3)),
    "count": lambda rng: rng.randint(2, 4000),
    "age": lambda rng: rng.randint(0, 900),
    "percent": lambda rng: rng.randint(61, 99),
    "code": lambda rng: rng.randint(4001, 4099),
    "order": lambda rng: f"A-{rng.randint(10000, 99999)}",
    "price": lambda rng: f"{rng.lognormvariate(3.8, 1):.2f}",
    "key": lambda rng: f"{rng.choice(['product', 'cart', 'price', 'profile'])}:{rng.randint(1, 9999)}",
    "uuid": lambda rng: uuid.UUID(int=rng.getrandbits(128), version=4),
    "digest": lambda rng: f"{rng.getrandbits(48):012x}",
    "path": lambda rng: (
        "/var/lib/shop/" + rng.choice(["invoices/{}.pdf", "images/large/{}.jpg"]).format(rng.randint(100, 99999))
    ),
}


class Fields(dict[str, object]):
    """Makes up a value for each field that a message asks for."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng

    def __missing__(self, name: str) -> object:
        return self.rng.choice(WORDS[name].split(",")) if name in WORDS else VALUES[name](self.rng)


def lines(seed: int = 1) -> Iterator[str]:
    """An endless log, the same for the same seed."""
    rng = random.Random(seed)
    fields = Fields(rng)
    weights = list(itertools.accumulate(event[0] for event in EVENTS))
    now = datetime.datetime(2025, 3, 14, 21, 40)
    while True:
        now += datetime.timedelta(seconds=rng.expovariate(0.1))
        _, level, component, message = rng.choices(EVENTS, cum_weights=weights)[0]
        yield f"{now.isoformat(' ', 'milliseconds')} {level:5} [{component}] {message.format_map(fields)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lines", type=int)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    sys.stdout.writelines(line + "\n" for line in itertools.islice(lines(args.seed), args.lines))


if __name__ == "__main__":
    main()
