"""Why the store refuses a request."""

from typing import Any

from edcem.language import Text

REASONS = {
    "unauthorized": Text(
        "Send a valid key as `Authorization: Bearer KEY`, or sign in again.",
        "请以 `Authorization: Bearer KEY` 提供有效的密钥，或重新登录。",
    ),
    "key-revoked": Text(
        "The key that opened this session has been revoked. Sign in with another.",
        "本次登录所用的密钥已被吊销，请用其他密钥登录。",
    ),
    "not-found": Text(
        "There is nothing with this id. It may have been deleted, or have expired.",
        "找不到该编号对应的内容，可能已被删除或已过期。",
    ),
    "not-owner": Text("Only its owner may do this.", "只有所有者才能执行此操作。"),
    "too-many-requests": Text(
        "Your institution is sending requests too fast. Wait a moment.", "贵机构的请求过于频繁，请稍候再试。"
    ),
    "too-many-jobs": Text(
        "Your institution has too many unfinished jobs. Wait for some to end, or cancel some.",
        "贵机构未完成的任务过多，请等待部分任务结束，或取消部分任务。",
    ),
    "batch-over-quota": Text(
        "This batch has more jobs than your institution may have unfinished at once. Send smaller batches.",
        "该批次的任务数超过了贵机构未完成任务数的上限，请分成较小的批次提交。",
    ),
    "storage-full": Text(
        "This would pass your institution's storage limit. Delete some jobs or models.",
        "这将超出贵机构的存储上限，请删除部分任务或模型。",
    ),
    "server-full": Text(
        "The server has no room for new work just now. Try again shortly.",
        "服务器暂时没有空间接收新任务，请稍后再试。",
    ),
    "share-full": Text(
        "Your institution has used its share of the server's memory. Wait for jobs to end, or delete some.",
        "贵机构已用完其在服务器内存中的份额，请等待任务结束，或删除部分任务。",
    ),
    "file-lost": Text(
        "The stored file is missing or damaged. Ask the server's operator to restore it from a backup.",
        "存储的文件已丢失或损坏，请联系服务器管理员从备份中恢复。",
    ),
    "too-large-for-server": Text(
        "This is more than the server's memory can hold. Send less at a time, or ask its operator for more.",
        "提交的内容超出了服务器内存的容量。请减少单次提交的数量，或联系管理员扩容。",
    ),
    "idempotency-key-reused": Text(
        "This Idempotency-Key was already used for a different request.",
        "该 Idempotency-Key 已用于另一个不同的请求。",
    ),
    "study-open": Text("The study has not been closed yet.", "该联合评价尚未截止。"),
    "study-closed": Text("The study is no longer open.", "该联合评价已截止。"),
    "study-changed": Text(
        "A contribution has changed since you looked. Look at who is in, and close it again.",
        "在您查看之后，有机构提交的数据发生了变化。请重新查看后再截止。",
    ),
    "study-empty": Text("Nobody has contributed a table yet.", "还没有机构提交数据。"),
    "ranks-only": Text(
        "This study shares only ranks and tiers, and an analysis would show more.",
        "该联合评价仅共享排名和推荐等级，而分析会显示更多内容。",
    ),
    "sealed-model": Text(
        "This would show the model's numbers, which are other institutions' values. You may score with it.",
        "此操作会显示模型的数值，而这些数值来自其他机构的数据。该模型仅可用于评分。",
    ),
    "final-run": Text(
        "A run that is final, and its reports, stay as they are. Undo that first.",
        "已定稿的运行及其报告不能删除或修改，请先取消定稿。",
    ),
    "run-unfinished": Text("Only a run that has succeeded can be final.", "只有成功完成的运行才能定稿。"),
    "stale-draft": Text(
        "The draft has been saved from elsewhere since you opened it.", "草稿在您打开之后已在别处保存过。"
    ),
    "other-project": Text("This job is in another project already.", "该任务已属于另一个项目。"),
    "other-batch": Text("This job is in a batch already.", "该任务已属于某个批次。"),
    "pooled-model": Text(
        "A study's model cannot be published: its centres and fills are the contributors' own values.",
        "联合评价的模型不能发布：其中心和填补值就是各参与机构的原始数值。",
    ),
}


class RefusedError(Exception):
    """`details` are further members of the answer."""

    def __init__(self, code: str, text: Text | None = None, **details: Any) -> None:
        super().__init__(code)
        self.code = code
        self.text = text or REASONS[code]
        self.details = details
