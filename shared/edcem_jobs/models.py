"""Stored models. Each belongs to one institution, which may publish it for the others to score against."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

from edcem_jobs.blobs import Attachment
from edcem_jobs.refusals import RefusedError
from edcem_jobs.store import PREFIX, Page, Record, Store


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
        )

    def is_sealed_to(self, institution: str) -> bool:
        """Its centres, fills and thresholds can be raw values, which only its owner may choose to show."""
        return institution != self.owner and self.publication != "disclosed"


def find_model(store: Store, institution: str, model_id: str) -> StoredModel:
    """The institution's own model of this id, or else a published one."""
    record = store.record(f"model:{model_id}:{institution}")
    if record.get("owner") == institution:
        return StoredModel.of(record)
    for publisher in store.redis.zrange(f"{PREFIX}publishers:{model_id}", 0, 0):
        record = store.record(f"model:{model_id}:{publisher.decode()}")
        if "publication" in record:
            return StoredModel.of(record)
    raise RefusedError("not-found")


def list_models(store: Store, owner: str | None, limit: int, cursor: int | None) -> Page[StoredModel]:
    """An institution's models, or with None, all that are published."""

    def load(members: Sequence[str]) -> list[StoredModel | None]:
        records = store.records(f"model:{member}" for member in members)
        return [StoredModel.of(record) if record else None for record in records]

    return store.page("published" if owner is None else f"models:{owner}", load, limit, cursor)


def set_publication(
    store: Store, owner: str, model_id: str, publication: Literal["sealed", "disclosed"] | None
) -> None:
    store.run("change_model", id=model_id, owner=owner, publication=publication)


def delete_model(store: Store, owner: str, model_id: str) -> None:
    store.run("change_model", id=model_id, owner=owner, delete=True)
