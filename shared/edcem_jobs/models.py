"""Stored models. Each belongs to one institution, which may publish it for the others to score against."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

from edcem_jobs.blobs import Attachment
from edcem_jobs.refusals import RefusedError
from edcem_jobs.sharing import TABLES
from edcem_jobs.store import Page, Record, Store, in_groups


@dataclass(frozen=True, slots=True)
class StoredModel:
    id: str
    owner: str
    kind: str  # "evaluation" or "tree"
    name: str
    created: float
    file: Attachment
    publication: str | None
    study: str | None
    sharing: str | None  # of that study
    batch: str | None  # that trained it, unless a single job has too

    @classmethod
    def of(cls, record: Record) -> Self:
        return cls(
            record["id"],
            record["owner"],
            record["kind"],
            record["name"],
            float(record["created"]),
            Attachment("model", "model.json", record["blob"]),
            record.get("publication"),
            record.get("study"),
            record.get("sharing"),
            record.get("batch"),
        )

    def is_sealed_to(self, institution: str) -> bool:
        """Its centres, fills and thresholds can be raw values, shown only if their owners agree."""
        if self.study:
            return self.sharing != TABLES
        return institution != self.owner and self.publication != "disclosed"

    def refuse_if_sealed_to(self, institution: str) -> None:
        if self.is_sealed_to(institution):
            raise RefusedError("sealed-model")


def find_model(store: Store, institution: str, model_id: str) -> StoredModel:
    """The institution's own model of this id, or else a published one."""
    record = store.record(f"model:{model_id}:{institution}")
    if record.get("owner") == institution:
        # 0.1.0 also marked as a study's a model that its owner had trained before, on the same rows.
        pooled = "study" in record and store.record(f"study:{record['study']}").get("outputs")
        if pooled and record["blob"] not in pooled:
            del record["study"]
        return StoredModel.of(record)
    for publisher in store.members(f"publishers:{model_id}", 0, 0):
        record = store.record(f"model:{model_id}:{publisher}")
        if "publication" in record:
            return StoredModel.of(record)
    raise RefusedError("not-found")


def list_models(
    store: Store, owner: str | None, limit: int, cursor: int | None, *, of_batches: bool = False
) -> Page[StoredModel]:
    """An institution's models, those that its batches trained, or with None, all that are published."""

    def load(members: Sequence[str]) -> list[StoredModel | None]:
        records = store.records(f"model:{member}" for member in members)
        return [StoredModel.of(record) if record else None for record in records]

    own = f"batch-models:{owner}" if of_batches else f"models:{owner}"
    return store.page("published" if owner is None else own, load, limit, cursor)


def set_publication(
    store: Store, owner: str, model_id: str, publication: Literal["sealed", "disclosed"] | None
) -> None:
    store.run("change_model", id=model_id, owner=owner, publication=publication)


def batch_models(store: Store, owner: str, batch_id: str) -> list[str]:
    """The ids of the models that only this batch, or with "all" any batch, has trained."""
    ids = []
    for group in in_groups(store.members(f"batch-models:{owner}")):
        records = store.records(f"model:{member}" for member in group)
        ids += [record["id"] for record in records if record and batch_id in ("all", record.get("batch"))]
    return ids


def delete_models(store: Store, owner: str, ids: Sequence[str]) -> int:
    """How many of these the institution had, now deleted."""
    return sum(store.run("change_model", owner=owner, ids=group)["deleted"] for group in in_groups(ids))
