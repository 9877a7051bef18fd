"""Loading the reports' libraries and templates ahead of the first job."""

from edcem.language import Text
from edcem.reports.api import report_file
from edcem.reports.options import FORMATS
from edcem.reports.outline import Outline


def warm() -> None:
    for form in FORMATS:
        report_file(Outline("en", "", Text("", ""), [], []), form, "empty")
