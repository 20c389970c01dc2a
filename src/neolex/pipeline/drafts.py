"""What a build does about a language model's drafts, before its first stage and after its last."""

from __future__ import annotations

from pathlib import Path

from neolex.errors import InputError
from neolex.model import load
from neolex.report.page import render_report
from neolex.storage.atomic import replacing
from neolex.storage.folder import REPORT


def check_llm(llm: str | None, llm_model: str | None, keeps_posts: bool) -> None:
    """So that a wrong address or key fails now, and not after the build."""
    if llm is None:
        if llm_model:
            raise InputError("--llm-model names a model on a server; give the server's address with --llm URL")
        return
    if not keeps_posts:
        raise InputError("--llm drafts from the posts that --no-examples leaves out; give one or the other")
    from neolex.define.server import Server

    with Server(llm, llm_model) as server:
        server.check()


def rewrite_report(path: Path) -> None:
    """So that it shows the drafts."""
    with replacing(path / REPORT) as file:
        file.write(render_report(load(path)))
