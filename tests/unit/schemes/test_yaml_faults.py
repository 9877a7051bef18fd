"""YAML as it is after being copied from a page or a chat, and YAML that asks for too much."""

import pytest

from edcem.files import File
from edcem.problems import InputError
from edcem.schemes.loading import load_scheme

CLEAN = "id: name\ncriteria:\n  - name: cost\n    kind: continuous\n    better: lower\n"


def loaded(text):
    return load_scheme(File("scheme.yaml", text.encode()))


def refusal(text):
    with pytest.raises(InputError) as caught:
        loaded(text)
    (problem,) = caught.value.problems
    return problem


@pytest.mark.parametrize(
    ("text", "cause", "row"),
    [
        (f"```yaml\n{CLEAN}```\n", "code fence", 1),
        (f"{CLEAN}```\n", "code fence", 6),
        (f"~~~\n{CLEAN}~~~\n", "code fence", 1),
        (CLEAN.replace("  ", "\u00a0\u00a0"), "no-break space", 3),
        (CLEAN.replace("    better", "\u00a0 \u00a0 better"), "no-break space", 5),
        (CLEAN.replace(" ", "\u00a0"), "no-break space", 1),
        (CLEAN.replace("kind: ", "kind:\u00a0"), "no-break space", 4),
        (CLEAN.replace("- name", "-\u00a0name"), "no-break space", 3),
        (CLEAN.replace("    kind", "\u3000\u3000kind"), "full-width space", 4),
        (CLEAN.replace("kind: ", "kind："), "full-width colon", 4),
        (CLEAN.replace("id: ", "id："), "full-width colon", 1),
        (CLEAN.replace("criteria", "\ufeffcriteria"), "U+FEFF", 2),
    ],
)
def test_what_came_along_with_a_paste_is_named_with_its_line(text, cause, row):
    problem = refusal(text)
    assert cause in problem.text.en
    assert problem.place.row == row


def test_a_no_break_space_inside_a_name_or_between_keys_does_no_harm():
    text = "id: name\ncriteria:\n  - {name: daily\u00a0cost,\u00a0kind: continuous, better: lower}"
    assert loaded(text).indicators[0].name == "daily\u00a0cost"


def test_aliases_that_name_a_column_125000_times_are_refused():
    def fifty(source):
        return "{merge: sum, of: [" + ", ".join([source[0], *[source[1]] * 49]) + "]}"

    nested = fifty(("&c " + fifty(("&b " + fifty(("&a x", "*a")), "*b")), "*c"))
    problem = refusal(f"id: name\ncriteria:\n- {{name: a, kind: discrete, better: lower, {nested[1:]}")
    assert problem.code == "too-large"
    assert "aliases" in problem.text.en


def test_aliases_may_share_labels_among_many_indicators():
    labels = ", ".join("ABCDEFGHIJ")
    rest = "".join(f"- {{name: n{at}, order: *grades}}\n" for at in range(2000))
    assert (
        len(loaded(f"id: name\ncriteria:\n- {{name: a, order: &grades [{labels}]}}\n{rest}").indicators)
        == 2001
    )
