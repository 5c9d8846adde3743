"""The addresses that the page asks, and how an answer or an error travels back."""

import threading
import warnings
from collections.abc import Callable
from typing import Any

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from fastsum.errors import InputError
from fastsum.escaping import one_line
from fastsum.render.page import html
from fastsum.render.page.data import script_data
from fastsum.render.page.view import View
from fastsum.serve.live import LiveRun
from fastsum.serve.questions import Change, Question, parse_change, parse_flag, parse_number, parse_question, parse_text
from fastsum.serve.workbench import Workbench
from fastsum.summary import Summary, formats

LARGEST_BODY = 16_384  # bytes; a change is a few short fields
Notify = Callable[[str], None]
_EXPORTING = threading.Lock()  # matplotlib's settings and Python's warnings belong to the whole process


def workbench_app(workbench: Workbench, notify: Notify) -> Starlette:
    def answer(question: Question) -> Response:
        return _view(workbench.view(question), workbench.status())

    def page(_: Request) -> Response:
        return HTMLResponse(html.whole_page(workbench.view(Question()), workbench.status()))

    def view(request: Request) -> Response:
        return answer(parse_question(request.query_params))

    def posts(request: Request) -> Response:
        fields = request.query_params
        search, page = parse_text(fields.get("search", "")), parse_number(fields.get("page", "1"), "page")
        return _json(workbench.posts(parse_question(fields), search, page))

    def export(request: Request) -> Response:
        return _export(workbench.summary(parse_question(request.query_params)), workbench.timezone, request)

    def make(question: Question, change: Change) -> Response:
        workbench.edit(question, change)
        return answer(question)

    async def edit(request: Request) -> Response:
        change = parse_change(await _body(request))
        return await run_in_threadpool(make, parse_question(request.query_params), change)

    routes = [Route("/", page), Route("/view", view), Route("/posts", posts), Route("/export", export)]
    return _app([*routes, Route("/edit", edit, methods=["POST"])], notify)


def live_app(run: LiveRun, notify: Notify) -> Starlette:
    def page(_: Request) -> Response:
        return HTMLResponse(html.whole_page(*run.view()))

    def view(request: Request) -> Response:
        """All that there is to show, so a page that missed any number of answers catches up with the next."""
        view, status = run.view()
        return (
            Response(status_code=204) if request.query_params.get("has") == status["version"] else _view(view, status)
        )

    def export(request: Request) -> Response:
        return _export(run.summary(), run.timezone, request)

    return _app([Route("/", page), Route("/view", view), Route("/export", export)], notify)


def _app(routes: list[Route], notify: Notify) -> Starlette:
    def refuse(_: Request, error: Exception) -> Response:
        if isinstance(error, HTTPException):
            return JSONResponse({"error": error.detail}, error.status_code, error.headers)
        return JSONResponse({"error": str(error)}, 400)

    def fail(request: Request, error: Exception) -> Response:
        notify(message := f"could not answer {request.url.path}: {error!r}")
        return JSONResponse({"error": message}, 500)

    return Starlette(routes=routes, exception_handlers={InputError: refuse, HTTPException: refuse, Exception: fail})


def _json(value: Any) -> Response:
    return Response(msgspec.json.encode(value), media_type="application/json")


def _view(view: View, status: dict[str, Any]) -> Response:
    return _json({"regions": html.regions(view), "data": script_data(view) | status})


def _export(summary: Summary, timezone: str | None, request: Request) -> Response:
    format = request.query_params.get("format", "json")
    if parse_flag(request.query_params.get("anonymize", "false"), "anonymize"):
        summary = summary.anonymized()
    with _EXPORTING, warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        data = formats.render_bytes(summary, format, timezone)
    name = "timeline" + formats.FORMATS[format].extensions[0]
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    if caught:  # such as a font that a picture lacks
        headers["Fastsum-Warning"] = one_line(str(caught[0].message)).encode("ascii", "replace").decode()
    return Response(data, headers=headers, media_type="application/octet-stream")


async def _body(request: Request) -> bytes:
    body = b""
    async for part in request.stream():
        if len(body := body + part) > LARGEST_BODY:
            raise HTTPException(413, f"a request holds at most {LARGEST_BODY:,} bytes")
    return body
