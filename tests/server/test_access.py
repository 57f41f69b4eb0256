"""Who can see what, and that what is deleted is gone."""

import gzip
import json
import re
import time
from html import unescape

import pytest
from copytrail import Archive
from copytrail.server.config import Config
from copytrail.server.site import Site
from copytrail.server.tables import Collection, Key, Submission, Token
from copytrail.server.web.app import create_app
from copytrail.server.work.clock import keep_time
from sqlalchemy import select, update
from texts import P, prose

from bench.serving import PASSWORD, Plugin, client, eventually

MEMBERS, PEOPLE = {"member", "admin"}, {"member", "admin", "stranger"}
KEYS = {"key", "other key"}
EVERYONE = PEOPLE | KEYS | {"nobody", "revoked key"}
# Who gets past each route's guard.
ROUTES = {
    **dict.fromkeys(
        ["GET /sign-in", "GET /terms", "GET /api/docs", "GET /api/openapi.json"], EVERYONE
    ),
    "POST /remote-logging/api/log": EVERYONE,
    # With a wrong password, no such link and no provider.
    **dict.fromkeys(["POST /sign-in", "GET /join/{secret}", "POST /join/{secret}"], frozenset()),
    **dict.fromkeys(["GET /openid", "GET /openid/back"], frozenset()),
    **dict.fromkeys(["GET /", "POST /collections"], PEOPLE),
    "GET /admin": {"admin"},
    **{f"POST /admin/{part}": {"admin"} for part in ("people", "people/disable", "keys")},
    **{f"POST /admin/{part}": {"admin"} for part in ("keys/revoke", "deliveries/retry")},
    **{
        f"GET /collections/{{collection_id}}{p}": MEMBERS
        for p in ("", "/settings", "/gradebook.csv", "/reports.zip")
    },
    **{
        f"POST /collections/{{collection_id}}/{p}": MEMBERS
        for p in ("files", "settings", "members", "check", "delete")
    },
    **{f"GET /submissions/{{submission_id}}{p}": MEMBERS for p in ("", "/page", "/report.pdf")},
    "POST /submissions/{submission_id}/review": MEMBERS,
    **{f"GET /view/{{secret}}{p}": EVERYONE for p in ("", "/page", "/report.pdf")},
    "POST /view/{secret}/review": EVERYONE,
    **{f"GET /api/v1/{p}": KEYS for p in ("features-enabled", "eula/{version}", "webhooks")},
    **{f"POST /api/v1/{p}": KEYS for p in ("eula/{version}/accept", "submissions", "webhooks")},
    **{f"GET /api/v1/submissions/{{id}}{p}": {"key"} for p in ("", "/similarity", "/report")},
    **{f"PUT /api/v1/submissions/{{id}}/{p}": {"key"} for p in ("original", "similarity")},
    "POST /api/v1/submissions/{id}/viewer-url": {"key"},
    **dict.fromkeys(
        ["GET /api/v1/webhooks/{id}", "DELETE /api/v1/webhooks/{id}"], frozenset({"key"})
    ),
    "DELETE /api/v1/submissions/{id}": {"key"},
    "POST /submissions/{submission_id}/delete": MEMBERS,
    "POST /sign-out": PEOPLE,
}


def site_of(server, **settings):
    return Site(Config(str(server.data), server.database, **settings))


def pass_time(server, column, seconds):
    with site_of(server).database.writing() as session:
        session.execute(update(column.class_).values({column: column - seconds}))
    keep_time(site_of(server))


def collection_of(admin, own):
    return admin.http.get(f"/submissions/{own}").text.partition('href="/collections/')[2][:36]


def link(plugin, own, role="INSTRUCTOR", **permissions):
    body = {
        "viewer_user_id": "7",
        "viewer_default_permission_set": role,
        "viewer_permissions": permissions,
    }
    return plugin.call("POST", f"submissions/{own}/viewer-url", 200, json=body)["viewer_url"]


def test_the_table_has_every_route(server):
    app, found = create_app(site_of(server)), set()
    waiting = list(app.routes)
    while waiting:
        route = waiting.pop()
        waiting += getattr(getattr(route, "original_router", None), "routes", ())
        found |= {
            f"{method} {route.path}"
            for method in getattr(route, "methods", None) or ()
            if method != "HEAD"
        }
    assert found == ROUTES.keys()


def test_every_route_against_every_role(server, admin, plugin, submit):
    people = {name: admin.invite(f"{name}@example.org") for name in ("member", "stranger")}
    shown = admin.post("/admin/people", email="second@example.org", is_admin="on").text
    people["admin"] = type(admin)(server.url, shown.partition('"secret">')[2].partition("<")[0], "")
    revoked = Plugin(
        server.url, admin.post("/admin/keys", name="site").text.partition('"secret">')[2][:64]
    )
    revoked.call("GET", "webhooks", 200)
    admin.post(
        "/admin/keys/revoke",
        id=re.findall(r'name="id" value="([^"]+)"><button>Revoke', admin.http.get("/admin").text)[
            -1
        ],
    )
    keys = {"key": plugin, "other key": server.plugin("other"), "revoked key": revoked}
    clients = {
        name: client(server.url, Authorization=f"Bearer {own.key}") for name, own in keys.items()
    }
    clients |= {name: person.http for name, person in people.items()} | {
        "nobody": client(server.url)
    }
    own, _ = submit("ana", prose(50, "roles"), "roles")
    admin.post(f"/collections/{collection_of(admin, own)}/members", email="member@example.org")
    hook = {"url": "https://127.0.0.1/", "signing_secret": "YQ=="}
    hook = plugin.call("POST", "webhooks", 201, json=hook)["id"]
    values = {"collection_id": collection_of(admin, own), "version": "v1"}
    view = link(plugin, own).rpartition("/")[2]
    for route, allowed in ROUTES.items():
        method, path = route.split()
        for role in sorted(clients, key=lambda role: role in allowed):
            if "delete" in route.lower() and "submissions" in route and role in allowed:
                own = plugin.create("ana", "roles")
            given = {
                "id": hook if "webhooks" in path else own,
                "secret": view if "view" in path else "x",
            }
            csrf = people[role].csrf if role in people else ""
            body = {"json": {}} if "api" in path or "review" in path else {"data": {"csrf": csrf}}
            answer = clients[role].request(
                method,
                path.format(**values, **given, submission_id=own),
                headers={"X-CSRF": csrf},
                **body,
            )
            is_turned_away = (
                answer.headers.get("location") == "/sign-in" and "set-cookie" not in answer.headers
            )
            is_lookup = role == "admin" and path.endswith(("revoke", "retry"))
            is_refused = answer.status_code in (401, 403, 404) and not is_lookup
            assert answer.status_code < 500 and (is_refused or is_turned_away) == (
                role not in allowed
            ), (route, role)
        if "delete" in route.lower() and "submissions" in route:
            own = plugin.create("ana", "roles")


def test_forms_cookies_and_attempts(server, admin, start):
    assert admin.http.post("/collections", data={"name": "x"}).status_code == 403
    forged = admin.http.post(
        "/collections", data={"name": "x", "csrf": admin.csrf}, headers={"Origin": "null"}
    )
    assert (
        forged.status_code == 403 and client(server.url).get(server.setup_link).status_code == 404
    )
    person, anyone = admin.invite("guessed@example.org"), client(server.url)

    def attempt(password):
        return anyone.post("/sign-in", data={"email": "Guessed@example.org", "password": password})

    assert re.search("HttpOnly.*SameSite=lax", attempt(PASSWORD).headers["set-cookie"])
    assert [attempt("wrong").status_code for _ in range(11)] == [401] * 10 + [429]
    assert attempt(PASSWORD).status_code == 429
    admin.post("/admin/people/disable", email=person.email)
    assert person.http.get("/").headers["location"] == "/sign-in"


def test_behind_tls_the_cookie_is_secure(tmp_path):
    from copytrail.server import accounts
    from fastapi.testclient import TestClient

    site = Site(Config(str(tmp_path), url="https://copytrail.example"))
    site.database.migrate()
    with site.database.writing() as session:
        secret = accounts.new_token(session, "invitation", "")
    form = {"email": "a@example.org", "password": PASSWORD}
    answer = TestClient(create_app(site), follow_redirects=False).post(f"/join/{secret}", data=form)
    assert re.match("__Host-copytrail=.*Secure", answer.headers["set-cookie"])


@pytest.fixture(scope="module")
def case(submit):
    """A copy of a classmate's passage and of a stranger's, each of which has words of its own."""
    passages = [prose(60, f"case {n}").split() for n in range(2)]
    ids = [
        submit(
            owner,
            f"Before it {word}. {' '.join([*words[:30], word, *words[30:]])} After it.",
            group,
        )[0]
        for owner, word, words, group in zip(
            ("mate", "far"), ("quokka", "wombat"), passages, ("ours", "theirs"), strict=True
        )
    ]
    own, score = submit(
        "copier", f"{' '.join(passages[0])} {prose(120, 'own')} {' '.join(passages[1])}", "ours"
    )
    assert score == 50
    return own, *ids


def test_a_viewer_sees_only_what_its_role_may(server, plugin, case):
    own, _, far = case
    http, secrets = client(server.url), ["quokka", "Mate Writer", "wombat", "Far Writer", far]

    def seen(text):
        return [secret for secret in secrets if secret in text]

    assert seen(http.get(f"{link(plugin, own)}/page").text) == secrets[:2]
    assert seen(json.dumps(plugin.call("GET", f"submissions/{own}/report", 200))) == secrets[:2]
    withheld = link(plugin, own, may_view_match_submission_info=False)
    for url in (link(plugin, own, "LEARNER"), link(plugin, own, ""), withheld):
        page = http.get(f"{url}/page").text
        assert seen(page) == [] and "A submission elsewhere" in page and "50%" in page
        assert "(this server's submissions)" in unescape(page)
    assert (
        http.post(f"{link(plugin, own, 'LEARNER')}/review", json={"checked": 0}).status_code == 403
    )
    with site_of(server).database.writing() as session:
        session.execute(update(Token).where(Token.kind == "viewer").values(expires=time.time()))
    assert "expired" in http.get(withheld).json()["message"]


def test_a_member_sees_another_collections_source_only_anonymised(admin, case):
    own, _, far = case
    teacher, ours = admin.invite("teacher@example.org"), collection_of(admin, own)
    admin.post(f"/collections/{ours}/members", email=teacher.email)
    paths = [
        f"/submissions/{own}/page",
        f"/collections/{ours}",
        f"/collections/{ours}/gradebook.csv",
        "/",
    ]
    shown = "".join(teacher.http.get(path).text for path in paths)
    assert "quokka" in shown and not re.search(f"wombat|Far Writer|theirs|{far}", shown)
    assert "wombat" in admin.http.get(paths[0]).text
    teacher.post(f"/collections/{ours}/settings", name="ours", hides_names="on")
    assert not re.search(
        "Writer|Work of|essay.txt", "".join(teacher.http.get(path).text for path in paths)
    )
    assert "/submissions/" not in teacher.http.get(paths[1], params={"search": "Mate"}).text


def traces(server, pattern):
    def content(file):
        data = file.read_bytes()
        return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data

    try:
        return [f for f in server.data.rglob("*") if f.is_file() and re.search(pattern, content(f))]
    except (FileNotFoundError, EOFError):
        return ["it is being changed"]


def test_deletion_and_retention_erase_every_word(server, admin, plugin, case):
    own, mate, far = case
    assert traces(server, b"quokka") and traces(server, b"wombat")
    plugin.call("DELETE", f"submissions/{mate}", 200)
    assert "quokka" not in admin.http.get(f"/submissions/{own}/page").text
    assert plugin.call("GET", f"submissions/{mate}", 200)["status"] == "DELETED"
    admin.post(
        f"/collections/{collection_of(admin, far)}/settings", name="theirs", retention_days=2
    )
    pass_time(server, Submission.created, 86_400)
    assert plugin.call("GET", f"submissions/{far}", 200)["status"] == "COMPLETE"
    pass_time(server, Submission.created, 2 * 86_400)
    eventually(lambda: not traces(server, b"quokka|wombat|Mate Writer|Far Writer"))
    assert not {mate, far} & set(Archive.open(server.data / "archive"))
    page = admin.http.get(f"/submissions/{own}/page").text
    assert "A deleted submission (2)" in page and "50%" in page
    assert not traces(server, f"{plugin.key}|{PASSWORD}|{admin.http.cookies['copytrail']}".encode())


def test_the_first_to_hand_in_is_compared_at_the_due_date(server, admin, plugin, submit):
    first, score = submit("first", f"{P} {prose(100, 'due')}", "due")
    assert (score, submit("second", f"{P} {prose(100, 'due')}", "due")[1]) == (0, 100)
    due = time.strftime("%Y-%m-%dT%H:%M", time.gmtime(time.time() + 3600))
    admin.post(f"/collections/{collection_of(admin, first)}/settings", name="due", due=due)
    pass_time(server, Collection.due, 3000)
    assert plugin.finished(first)["overall_match_percentage"] == 0
    pass_time(server, Collection.due, 3000)
    assert plugin.finished(first)["overall_match_percentage"] == 100


def test_revoking_a_key_ends_its_viewer_links(server, admin):
    plugin = server.plugin("leaked")
    url = link(plugin, plugin.create("ana"))
    assert client(server.url).get(url).status_code == 200
    with site_of(server).database.reading() as session:
        key = session.scalar(select(Key.id).where(Key.tenant == "leaked"))
    admin.post("/admin/keys/revoke", id=key)
    assert client(server.url).get(url).status_code == 404
