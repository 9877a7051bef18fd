"""For probes and for Prometheus."""

from flask import Response, abort

from edcem_gateway import openapi
from edcem_gateway.access import bearer_token, same
from edcem_gateway.context import store
from edcem_jobs.redis_checks import redis_faults
from edcem_jobs.refusals import RefusedError

routes = openapi.Routes("operations", __name__, description="For probes and for Prometheus")


@routes.get("/healthz")
@routes.doc(security=[])
@routes.response(200)
def health() -> dict[str, str]:
    """Say that the gateway is running"""
    return {"status": "ok"}


@routes.get("/readyz")
@routes.doc(security=[])
@routes.response(200)
def readiness() -> dict[str, str]:
    """Say that Redis answers and is set up to lose nothing, or else 503"""
    if faults := redis_faults(store()):
        raise RefusedError("unsafe-store", faults[0])
    return {"status": "ok"}


@routes.get("/metrics")
@routes.doc(responses={200: {"description": "Prometheus's text format", "content": {"text/plain": {}}}})
def metrics() -> Response:
    """The whole service's metrics

    It takes EDCEM_METRICS_TOKEN in place of a key, and does not exist while that is unset.
    """
    from edcem_gateway.metrics import exposition

    if not (token := store().settings.metrics_token):
        abort(404)
    if not same(bearer_token(), token):
        raise RefusedError("unauthorized")
    return Response(exposition(store()), content_type="text/plain; version=0.0.4; charset=utf-8")
