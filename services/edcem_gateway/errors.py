"""Every error as an RFC 9457 problem document, in both languages."""

import logging
from http import HTTPStatus
from typing import Any

import orjson
import redis
from flask import Flask, Response
from werkzeug.exceptions import HTTPException

from edcem.language import Text
from edcem.problems import InputError
from edcem_gateway.context import store
from edcem_jobs.failures import summarise
from edcem_jobs.logs import log
from edcem_jobs.outages import is_outage, log_outage
from edcem_jobs.refusals import REASONS, RefusedError

CONTENT_TYPE = "application/problem+json"
# Any other refusal is a conflict with the state of a job, model or study.
_STATUSES = {
    "malformed": 400,
    "unauthorized": 401,
    "key-revoked": 401,
    "ranks-only": 403,
    "withheld": 403,
    "csrf": 403,
    "not-owner": 403,
    "sealed-model": 403,
    "not-found": 404,
    "batch-over-quota": 413,
    "batch-too-large": 413,
    "storage-full": 413,
    "too-large-for-server": 413,
    "unsupported-type": 415,
    "idempotency-key-reused": 422,
    "too-many-jobs": 429,
    "too-many-requests": 429,
    "share-full": 429,
    "file-lost": 500,
    "server-full": 503,
    "workers-busy": 503,
    "unsafe-store": 503,
}
_RETRY_SECONDS = {"too-many-jobs": 5, "share-full": 5, "server-full": 5, "workers-busy": 5}


def register(app: Flask) -> None:
    app.register_error_handler(RefusedError, refusal_response)
    app.register_error_handler(InputError, _bad_input)
    app.register_error_handler(HTTPException, _from_http)
    app.register_error_handler(Exception, _unexpected)


def problem(status: int, code: str, text: Text, **more: Any) -> Response:
    title = HTTPStatus(status).phrase
    body = {
        "type": "about:blank",
        "title": title,
        "status": status,
        "code": code,
        **text.fields("detail"),
        **more,
    }
    response = Response(
        orjson.dumps(body, option=orjson.OPT_APPEND_NEWLINE), status, content_type=CONTENT_TYPE
    )
    if status in (429, 503):
        response.headers["Retry-After"] = str(_RETRY_SECONDS.get(code, 1))
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def refusal_response(error: RefusedError) -> Response:
    return problem(_STATUSES.get(error.code, 409), error.code, error.text, **error.details)


def _bad_input(error: InputError) -> Response:
    problems = [each.to_dict() for each in error.problems]
    return problem(422, "invalid-input", summarise(error), total=error.total, problems=problems)


def _from_http(error: HTTPException) -> Response:
    limit = f"{store().settings.max_upload_mb:,g} MB"
    code, text = {
        404: (
            "not-found",
            Text("There is no such route. /docs lists them.", "没有这个接口，/docs 列出了全部接口。"),
        ),
        405: ("wrong-method", Text("This route does not take that method.", "该接口不支持此请求方法。")),
        413: (
            "too-large",
            Text(
                f"A request may hold {limit}, in at most 10,000 files. This one holds more.",
                f"单个请求不能超过 {limit}，且至多包含 10,000 个文件。",
            ),
        ),
    }.get(error.code or 400, ("malformed", Text("The request could not be read.", "无法解析该请求。")))
    response = problem(error.code or 400, code, text)
    response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
    return response


def _unexpected(error: Exception) -> Response:
    if isinstance(error, redis.OutOfMemoryError):
        return problem(503, "server-full", REASONS["server-full"])
    if is_outage(error):
        log_outage(error, store().settings)
        text = Text(
            "The server cannot reach its store. Try again shortly.", "服务器暂时无法连接存储，请稍后再试。"
        )
        return problem(503, "store-unavailable", text)
    log("request failed", logging.ERROR, error)
    text = Text("The server met a fault. Its log says where.", "服务器内部出错，详情见服务器日志。")
    return problem(500, "internal-error", text)
