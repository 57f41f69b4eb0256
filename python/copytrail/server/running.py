"""Starts the web process, and keeps its worker alive."""

import gc
import json
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import replace

import uvicorn
from filelock import FileLock, Timeout
from sqlalchemy import select

from copytrail import Archive, InputError
from copytrail.model.result import to_plain
from copytrail.server import accounts
from copytrail.server.config import Config
from copytrail.server.site import Site
from copytrail.server.tables import Job, User
from copytrail.server.web.app import create_app


def serve(
    config: Config, host: str, port: int, new_admin: bool, say: Callable[[str], None]
) -> None:
    for folder in config.against:
        if config.meaning and not Archive.open(folder).info().meaning:
            raise InputError(f"{folder} needs `copytrail index --meaning` first")
        Archive.open(folder)
    with _listening(host, port) as listener:
        shown = f"[{host}]" if ":" in host else host
        own = f"http://{shown}:{listener.getsockname()[1]}"
        config = replace(config, url=config.url or own)
        site = Site.set_up(config)
        app = create_app(site)
        with _only_server(config):
            _prepare(site, new_admin, say)
            threading.Thread(target=_keep_worker, args=[config], daemon=True).start()
            say(f"Serving on {own}" + (f" as {config.url}" if config.url != own else ""))
            # The log of requests would hold the links' secrets.
            settings = uvicorn.Config(
                app, log_level="warning", access_log=False, server_header=False
            )
            gc.freeze()  # the libraries' objects need never be searched again
            uvicorn.Server(settings).run([listener])


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _only_server(config: Config) -> FileLock:
    lock = FileLock(config.folder / "server.lock")
    try:
        lock.acquire(timeout=2)
    except Timeout:
        raise InputError(f"another server is using {config.folder}") from None
    return lock


def _prepare(site: Site, new_admin: bool, say: Callable[[str], None]) -> None:
    # The last worker may not have ended yet.
    with FileLock(site.config.folder / "worker.lock"):
        archive = Archive.create(site.files.archive, exist_ok=True)
        if site.config.meaning:
            archive.add(meaning=True)
        with site.database.writing() as session:
            site.files.sweep(session.scalars(select(Job.subject).where(Job.kind == "unpack")))
            accounts.end_tokens(session, "", "invitation")
            has_admin = session.scalar(select(User.id).where(User.is_admin, ~User.is_disabled))
            secret = (
                None
                if has_admin and not new_admin
                else accounts.new_token(session, "invitation", "")
            )
    if secret:
        say(f"To create the administrator, open {site.config.url}/join/{secret}")


def _keep_worker(config: Config) -> None:
    command = [sys.executable, "-P", "-m", "copytrail.server.work"]
    while True:
        with subprocess.Popen(command, stdin=subprocess.PIPE, text=True) as worker:
            print(json.dumps(to_plain(config)), file=worker.stdin, flush=True)
            worker.wait()
        time.sleep(1)
