"""An expert's authority: Cr = (Ca + Cs) / 2, from the grounds for judging and from familiarity."""

import re
from collections.abc import Mapping, Sequence
from statistics import fmean

from edcem.language import Text, quoted
from edcem.schemes.sheets.notation import NotationError, amount
from edcem.schemes.synonyms import Synonyms
from edcem.tables.names import fold

QUESTIONS = Synonyms(
    {
        "cs": "Familiarity|熟悉程度|熟悉度|熟悉系数|熟悉程度系数",
        "experience": "Practical experience|实践经验|工作经验|临床经验",
        "theory": "Theoretical analysis|理论分析|理论依据",
        "literature": "Literature and peers|参考文献与同行|参考文献|国内外文献|参考国内外文献|参考国内外资料|"
        "同行了解|国内外同行的了解|literature",
        "intuition": "Intuition|直觉|直观感觉|主观判断|个人直觉|直观选择",
        "ca": "Grounds|判断依据|判断系数|判断依据系数|basis of judgement",
        "cr": "Authority|权威系数|权威程度",
    }
)
FAMILIARITY = Synonyms(
    {
        "1.0": "very familiar|很熟悉|非常熟悉",
        "0.8": "familiar|较熟悉|比较熟悉|熟悉",
        "0.6": "somewhat familiar|一般熟悉|一般",
        "0.4": "slightly familiar|不太熟悉|较不熟悉",
        "0.2": "unfamiliar|不熟悉|很不熟悉",
    }
)
INFLUENCE = Synonyms(
    {"large": "large|大|高|high", "medium": "medium|中|moderate", "small": "small|小|低|low"}
)
# By how much each ground influenced the judgement: large, medium, small.
GROUNDS = {
    "experience": (0.5, 0.4, 0.3),
    "theory": (0.3, 0.2, 0.1),
    "literature": (0.1,) * 3,
    "intuition": (0.1,) * 3,
}
_BESIDE = re.compile(r"\(.*\)|c[asr]$|^c[asr](?=[^a-z])|:")


def authority_key(title: str) -> str | None:
    """Which question about the expert a heading asks, if any."""
    key = fold(title) if len(title) < 60 else ""
    return (QUESTIONS.meaning(key) or QUESTIONS.meaning(_BESIDE.sub("", key))) if key else None


def is_authority_word(text: str) -> bool:
    """Whether it answers one of the questions about the expert."""
    return bool(FAMILIARITY.meaning(text) or INFLUENCE.meaning(text))


def read_authority(key: str, text: str, decimal_comma: bool) -> float:
    """The coefficient that answers the question `key`. Raises NotationError."""
    if (found := amount(text, decimal_comma)) and not found[1] and 0 <= found[0] <= 1:
        return found[0]
    if key == "cs" and (step := FAMILIARITY.meaning(text)):
        return float(step)
    if key in GROUNDS and (step := INFLUENCE.meaning(text)):
        return GROUNDS[key][list(INFLUENCE.spellings).index(step)]
    shown = quoted(text)
    en, zh = f"{shown.en} is not a coefficient from 0 to 1", f"{shown.zh}无法识别，应为 0 至 1 的系数"
    if key == "cs" or key in GROUNDS:
        words = answers_to(key).listed()
        en, zh = f"{en}, or one of {words.en}", f"{zh}，或{words.zh}之一"
    raise NotationError(Text(f"{en}.", f"{zh}。"))


def answers_to(key: str) -> Synonyms:
    """The words that answer the question on familiarity, or on one of the grounds."""
    return FAMILIARITY if key == "cs" else INFLUENCE


def coefficients(answers: Mapping[str, Sequence[float]]) -> tuple[float | None, float | None, float | None]:
    """Ca, Cs and Cr, as far as the answers give them. Answers for each criterion are averaged."""
    means = {key: fmean(values) for key, values in answers.items()}
    grounds = sum(means[key] for key in GROUNDS) if GROUNDS.keys() <= means.keys() else None
    ca, cs = means.get("ca", grounds), means.get("cs")
    return ca, cs, means.get("cr") if ca is None or cs is None else (ca + cs) / 2
