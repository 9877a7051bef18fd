"""Bodies are held in memory, so an institution may send only two of the largest at once."""

from threading import Timer

from flask import g, request

from edcem_gateway.context import gateway, store
from edcem_jobs.memory import give_back_memory
from edcem_jobs.refusals import RefusedError
from edcem_jobs.settings import MB

_LARGE_UPLOAD = 16 * MB


def start_upload() -> None:
    if "institution" not in g:
        return
    current, largest = gateway(), int(store().settings.max_upload_mb * MB)
    # A body of no stated length counts for a part of the largest.
    size = (
        largest // 8 if "Transfer-Encoding" in request.headers else min(request.content_length or 0, largest)
    )
    if size > MB:
        with current.uploading_lock:
            if current.uploading[g.institution] + size > 2 * largest:
                raise RefusedError("too-many-requests")
            current.uploading[g.institution] += size
        g.uploading = size


def end_upload(_: BaseException | None) -> None:
    if size := g.pop("uploading", 0):
        with gateway().uploading_lock:
            gateway().uploading[g.institution] -= size
        if size > _LARGE_UPLOAD:
            Timer(1, give_back_memory).start()  # once the request has let go of its body
