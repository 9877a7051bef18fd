"""The `error` of a failed job, as it is stored and shown."""

from typing import Any

import orjson

from edcem.language import Text
from edcem.problems import InputError
from edcem_jobs.refusals import REASONS


def failure(code: str, text: Text, **more: Any) -> str:
    return orjson.dumps({"code": code, **text.fields("message"), "total": 0, "problems": [], **more}).decode()


def summarise(error: InputError) -> Text:
    first = error.problems[0].describe()
    if error.total == 1:
        return first
    return Text(
        f"{error.total:,} problems. The first: {first.en}", f"共 {error.total:,} 个问题。第一个：{first.zh}"
    )


def bad_input(error: InputError, most_problems: int | None = None) -> str:
    problems = [problem.to_dict() for problem in error.problems[:most_problems]]
    return failure("invalid-input", summarise(error), total=error.total, problems=problems)


def no_room(refusal: str, size: int) -> str:
    """The failure of a job whose `size` bytes of output the store refuses."""
    megabytes = f"{size / 2**20:,.1f} MB"
    text = Text(f"The job's output, {megabytes}, cannot be stored.", f"任务的输出（{megabytes}）无法保存。")
    return failure(
        "result-too-large" if refusal == "too-large-for-server" else refusal, text + REASONS[refusal]
    )


INTERNAL = failure(
    "internal-error",
    Text(
        "The job met a fault in edcem. Give its id to the server's operator.",
        "任务遇到了 edcem 的内部错误，请将任务编号告知服务器管理员。",
    ),
)
FILE_LOST = failure("file-lost", REASONS["file-lost"])
OUT_OF_MEMORY = failure(
    "out-of-memory",
    Text("The job needs more memory than its worker has.", "该任务所需的内存超出了工作进程的容量。"),
)
# The failures that the store's scripts decide on, by their reason.
BY_REASON = {
    "crash": failure(
        "worker-lost",
        Text(
            "The job's worker died three times while running it. It may need more memory than a worker has.",
            "工作进程在运行该任务时三次意外终止，该任务所需的内存可能超出了工作进程的容量。",
        ),
    ),
    "time-limit": failure(
        "time-limit",
        Text(
            "The job passed its stage's time limit. Make it smaller, or ask for a higher limit.",
            "该任务超过了所在阶段的时限。请缩小任务规模，或联系管理员提高时限。",
        ),
    ),
    "study-closed": failure("study-closed", REASONS["study-closed"]),
}
