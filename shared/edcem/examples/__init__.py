"""The bundled example: fictional cough medicines, a scheme for them, and new ones to score."""

from importlib import resources

from edcem.files import File

_NAMES = {"data": "medicines.csv", "scheme": "scheme.yaml", "new": "new-medicines.csv"}


def example_files() -> dict[str, File]:
    """By role: "data", "scheme" and "new"."""
    folder = resources.files(__name__)
    return {role: File(name, folder.joinpath(name).read_bytes()) for role, name in _NAMES.items()}
