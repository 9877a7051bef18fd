"""The bundled example: the Wisconsin diagnostic breast cancer set, from scikit-learn's own copy."""

from typing import TYPE_CHECKING

from edcem.language import Text

if TYPE_CHECKING:
    import pandas as pd

TARGET = "diagnosis"
CREDIT = Text(
    "Breast Cancer Wisconsin (Diagnostic), by W. H. Wolberg, W. N. Street and O. L. Mangasarian; UCI Machine "
    "Learning Repository, CC BY 4.0.",
    "威斯康星乳腺癌诊断数据集，作者 W. H. Wolberg、W. N. Street 和 O. L. Mangasarian；"
    "来自 UCI 机器学习数据库，许可协议 CC BY 4.0。",
)


def example_table() -> "pd.DataFrame":
    """569 breast masses: 30 measurements of their cell nuclei, and the diagnosis."""
    from sklearn.datasets import load_breast_cancer

    bunch = load_breast_cancer(as_frame=True)
    table: pd.DataFrame = bunch.data.assign(**{TARGET: bunch.target_names[bunch.target]})
    return table
