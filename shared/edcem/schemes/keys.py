"""Every key of a scheme. The parser, the writer, scheme sheets and the editor all follow from these tables.

To add a key, list it here and give the dataclass that holds it a field of the same name.
Model ids hash the written scheme, so keys keep their order, and a new one needs a default.
"""

from typing import Any

from edcem.language import Text
from edcem.schemes.key_types import POSITIVE, Key, Range, table
from edcem.schemes.synonyms import Synonyms

MOST_CLUSTERS = 20
MOST_FUZZIFIER = 10
# The keys that name a column with part of an error, and the forms of error that each goes with.
COMPANIONS = {
    "n": ("counts", "sd"),
    "low": ("interval", "range"),
    "high": ("interval", "range"),
    "sd": ("sd",),
    "se": ("se",),
}
_POINTS = ("fixed", "proportional")

_NOT_APPLICABLE = Key(
    "not_applicable",
    "choice",
    "Not applicable|不适用的处理|不适用时|不适用处理",
    Text(
        'Under points, a cell that says "not applicable" earns the fewest points, or passes its weight on.',
        "固定分值指标填“不适用”时：计最低分，或将其权重转给同级指标。",
    ),
    choices=Synonyms({"zero": "zero|计最低分|0分|计 0 分|零分", "skip": "skip|不参评|跳过|权重转移"}),
    scales=_POINTS,
)


def _companion(name: str, spellings: str, en: str, zh: str) -> Key:
    return Key(name, "header", spellings, Text(en, zh), only_with={"error": COMPANIONS[name]})


SCHEME = table(
    Key("name", "text", "Scheme|方案名称|评价方案|名称|方案|scheme name|title", default=""),
    Key(
        "id",
        "headers",
        "Id columns|药品名称列|标识列|名称列|药品列|药品标识|药品标识列|编号列|id column|id列",
        Text(
            "The columns that name an item: Name; Strength; Maker", "用于区分药品的列，如：通用名; 规格; 厂家"
        ),
        required=True,
    ),
    Key(
        "clusters",
        "whole",
        "Clusters|聚类数|聚类数目",
        default=3,
        range=Range(
            range(2, MOST_CLUSTERS + 1).__contains__,
            Text(f"a whole number from 2 to {MOST_CLUSTERS}", f" 2 至 {MOST_CLUSTERS} 的整数"),
        ),
    ),
    Key(
        "fuzzifier",
        "number",
        "Fuzzifier|模糊指数|模糊系数",
        default=2.0,
        range=Range(
            lambda number: 1 < number <= MOST_FUZZIFIER,
            Text(f"above 1 and at most {MOST_FUZZIFIER}", f"大于 1 且不超过 {MOST_FUZZIFIER} 的数"),
        ),
    ),
    Key(
        "curve",
        "choice",
        "Curve|评分曲线|曲线",
        default="ridit",
        choices=Synonyms({"ridit": "ridit|ridit", "cumulative": "cumulative|累积|累计"}),
    ),
    Key(
        "within",
        "header",
        "Rank within|分类评价列|分类列|分组列|分层列",
        Text(
            "A column such as the indication: each of its values is ranked apart.",
            "如“适应症”：各类别分别训练、分别排名。",
        ),
    ),
    Key("criteria", "entries", required=True),
    Key(
        "vetoes",
        "entries",
        "Veto|一票否决|否决|否决条件|否决项|排除条件|排除标准|exclude|exclusion",
        default=(),
    ),
    Key("tiers", "entries", "Tier|推荐分级|推荐等级|推荐级别", default=()),
    Key(
        "rules",
        "choice",
        "Rules|算法规则",
        Text(
            "Standard: gaps do not shape a curve, and a small difference counts in proportion. "
            "Paper: the paper's plain steps.",
            "标准：缺失值不影响评分曲线，微小差异按比例计分。原文：完全按论文的步骤。",
        ),
        default="standard",
        choices=Synonyms({"standard": "standard|标准|标准规则", "paper": "paper|原文|论文|原文规则"}),
    ),
    Key(
        "assessor",
        "header",
        "Assessor column|评价人所在列|评价人列|评分人所在列",
        Text(
            "The column that says who scored each row. A row by 裁定 or final settles its cells.",
            "记录各行由谁评分的列。评价人为“裁定”的行，其所填数据为最终结果。",
        ),
    ),
    _NOT_APPLICABLE,
    Key("weights_from", "evidence"),
)

_NAME = Key("name", "text", "Name|名称", required=True)
_WEIGHT = Key(
    "weight",
    "number",
    "Weight|权重",
    Text(
        "Only the ratios within a group count: 0.6 and 0.4, 60% and 40%, and 3 and 2 all say the same.",
        "只看同级之间的比例：0.6 与 0.4、60% 与 40%、3 与 2 效果相同。也可直接填写组合权重。",
    ),
)
GROUP = table(_NAME, _WEIGHT, SCHEME["criteria"])

# Where values come from: the keys of an indicator, and of each source of a merge.
SOURCE = table(
    Key(
        "column",
        "header",
        "Column|数据列|列名|列|对应列|字段|columns|data column",
        Text(
            "The column's header in the data, if it is not the indicator's name. "
            "With its group: Safety / Score",
            "数据表中对应列的表头，与指标同名时可留空。表头重名时连同上级填写，如：安全性 / 得分",
        ),
    ),
    Key(
        "unit",
        "text",
        "Unit|单位|單位|计量单位|units",
        Text("Data in another unit is refused.", "数据的单位与此不符时会报错。"),
    ),
    Key(
        "order",
        "labels",
        "Labels|等级|等級|等级顺序|等级排序|分级|选项|label|levels|grades|grade|options",
        Text("Best first: A > B > C", "从最好排到最差，如：A > B > C"),
    ),
    Key(
        "points",
        "label-numbers",
        "Points|分值|得分|分数|赋分|计分|等级分值|score|scores|marks",
        Text("Fixed points for each label: A=5; B=3; C=1", "各等级的固定分值，如：甲类=5; 乙类=3; 自费=1"),
        scales=("fixed",),
    ),
    Key(
        "values",
        "label-numbers",
        "Values|等级赋值|赋值|取值",
        Text(
            "A number for each label, from which scores are learned: A=4; B=2",
            "各等级代表的数值，得分仍由数据学习，如：A=4; B=2",
        ),
    ),
    Key(
        "merge",
        "choice",
        "Merge|合并方式|合并|合併方式|合并方法",
        Text(
            'Sum, mean, max, min, best, worst or threshold, of the columns under "Merged columns": '
            "mild; severe",
            "求和、平均、最大值、最小值、最优、最差或阈值计数；在“合并的列”中列出各列，如：轻度; 重度",
        ),
        choices=Synonyms(
            {
                "sum": "sum|求和|和|合计|总和|相加|total",
                "mean": "mean|平均|平均值|均值|取平均|average",
                "max": "max|最大值|最大|取最大|取最大值|maximum",
                "min": "min|最小值|最小|取最小|取最小值|minimum",
                "best": "best|最优|最好|取最优|最优值",
                "worst": "worst|最差|取最差|最劣|最差值",
                "threshold": "threshold|阈值计数|阈值|阈值法",
            }
        ),
    ),
    Key("of", "sources", "Merged columns|合并的列|合并列|来源列"),
    Key(
        "cutoffs",
        "numbers",
        "Cutoffs|阈值|閾值|界值|cutoff|cut-offs",
        Text("For threshold: 1; 3; 5", "用于阈值计数，如：1; 3; 5"),
        default=(),
    ),
    Key(
        "skip_missing",
        "flag",
        "Skip missing|跳过缺失|忽略缺失",
        Text("A merge leaves out its empty cells.", "合并时跳过空白的列。"),
        default=False,
    ),
    Key(
        "formula",
        "text",
        "Computed as|计算式",
        Text(
            "In place of a column: [price] / [pack size] * [daily dose]",
            "由其他列算出，如：[包装价格] / [包装数量] * [日剂量]",
        ),
    ),
    Key(
        "error",
        "choice",
        "Error|误差|誤差",
        Text(
            "How the cells give their error: 53/1643, 1.33 (1.06, 1.67), 12.3±4.1 or 3～4; none if exact.",
            "单元格给出误差的方式，如 53/1643、1.33 (1.06, 1.67)、12.3±4.1、3～4；价格等为“无误差”。",
        ),
        choices=Synonyms(
            {
                "counts": "counts|例数比|例数|事件数/总数|频数",
                "interval": "interval|置信区间|可信区间|区间|95%CI|ci",
                "sd": "sd|标准差|均数±标准差",
                "se": "se|标准误|均数±标准误",
                "range": "range|范围",
                "none": "none|无误差|无|精确值|exact",
            }
        ),
    ),
    _companion(
        "n", "Sample size column|样本量所在列|n column", "The column of sample sizes.", "记录样本量的列。"
    ),
    _companion("low", "Low column|下限所在列", "The column of lower limits.", "记录下限的列。"),
    _companion("high", "High column|上限所在列", "The column of upper limits.", "记录上限的列。"),
    _companion("sd", "SD column|标准差所在列", "The column of standard deviations.", "记录标准差的列。"),
    _companion("se", "SE column|标准误所在列", "The column of standard errors.", "记录标准误的列。"),
)

INDICATOR = table(
    _NAME,
    _WEIGHT,
    Key(
        "kind",
        "choice",
        "Kind|类型|類型|type|指标类型|数据类型|变量类型|指标性质|性质|data type|indicator type",
        Text(
            "Continuous for measurements such as a cost; discrete for grades, small counts and yes/no.",
            "费用、有效率等计量数据选“连续”；等级、少量计数和“是/否”选“离散”。",
        ),
        choices=Synonyms(
            {
                "continuous": "continuous|连续|連續|连续型|连续性|连续变量|定量|定量指标|数值|数值型|计量|"
                "quantitative|numeric",
                "discrete": "discrete|离散|離散|离散型|离散变量|定性|定性指标|等级|等级型|分类|分类型|二分类|"
                "有序|计数|qualitative|ordinal|categorical|binary",
            }
        ),
    ),
    Key(
        "better",
        "choice",
        "Direction|方向|指标方向|属性|指标属性|极性|正负向|优劣方向|better is",
        Text(
            'Higher or lower is better; yes counts as 1 and no as 0. For labels, choose "as listed".',
            "“越高越好”或“越低越好”；“是”记为 1，“否”记为 0。填有等级的指标选“按等级顺序”。",
        ),
        choices=Synonyms(
            {
                "higher": "higher|越高越好|正向|正|正向指标|正指标|正向型|越大越好|越多越好|高优|高优指标|"
                "效益型|极大型|+|↑|是为好|higher is better|high|max|benefit|positive",
                "lower": "lower|越低越好|负向|負向|负|逆向|反向|负向指标|逆向指标|逆指标|负向型|越小越好|"
                "越少越好|低优|低优指标|成本型|极小型|↓|否为好|lower is better|low|min|cost|negative",
            }
        ),
    ),
    *SOURCE.values(),
    Key(
        "transform",
        "choice",
        "Transform|变换|變換|转换|数据变换",
        Text(
            "Log, where a few values are far larger than the rest.",
            "个别数值远大于其余数值时，可取对数。",
        ),
        default="none",
        choices=Synonyms({"none": "none|不变换|无", "log": "log|取对数|对数|ln"}),
        scales=("learned",),
    ),
    Key(
        "resolution",
        "number",
        "Resolution|最小差异|分辨率|精度|最小有意义差异",
        Text("The smallest difference that counts.", "有实际意义的最小差值。"),
        range=POSITIVE,
        amount=True,
        scales=("learned",),
    ),
    Key(
        "gaps",
        "choice",
        "Gaps|缺失值|缺失值处理|缺失处理|missing",
        Text("Zero: a gap scores 0 and is not filled.", "“计 0 分”即缺失值不填补，得 0 分。"),
        default="fill",
        choices=Synonyms({"fill": "fill|填补|填充", "zero": "zero|计 0 分|0分|零分|计零分"}),
    ),
    Key(
        "bands",
        "entries",
        "Bands|分档|分段|分档计分|区间",
        Text("Fixed points for each range: <10=5; ≤20=3; >20=1", "各区间的固定分值，如：<10=5; ≤20=3; >20=1"),
        default=(),
        scales=("fixed",),
    ),
    Key(
        "out_of",
        "number",
        "Out of|满分|滿分|full marks",
        Text(
            "Full marks. Alone, it says that the data holds points.",
            "该指标的满分。单独填写时，表示数据列本身就是得分。",
        ),
        range=POSITIVE,
        scales=_POINTS,
    ),
    Key(
        "source_column",
        "header",
        "Source column|来源所在列|出处列|数据来源列",
        Text("The column that says where each value was found.", "记录各数值出处的列，报告中会列出。"),
    ),
    Key(
        "margin",
        "number",
        "Margin|满额差距|滿額差距",
        Text(
            "The least difference that counts in full. The default, a tenth of a typical value, is a "
            "convention and not a clinical threshold.",
            "差距达到此值才计满，更小的按比例计。默认为典型值的十分之一，只是约定，并非临床界值。",
        ),
        range=Range(lambda number: number >= 0, Text("0 or more", "非负数")),
        amount=True,
        scales=("learned",),
        only_with={"kind": ("continuous",)},
    ),
    Key(
        "worst",
        "number",
        "Worst|最差值|0分值|零分值",
        Text("On a straight scale, the value that scores 0.", "线性标尺上得 0 分的数值。"),
        amount=True,
        scales=("straight",),
    ),
    Key(
        "best",
        "number",
        "Best|最优值|100分值",
        Text("On a straight scale, the value that scores 100.", "线性标尺上得 100 分的数值。"),
        amount=True,
        scales=("straight",),
    ),
    Key(
        "proportional",
        "flag",
        "Proportional|按比例计分",
        Text(
            "Full marks × the lowest value ÷ its own, or × its own ÷ the highest.",
            "得分为满分 × 最低值 ÷ 本品，或满分 × 本品 ÷ 最高值。",
        ),
        default=False,
    ),
    Key(
        "among",
        "header",
        "Best among|比较范围列",
        Text(
            "A column, such as the generic name, within whose values the best is found.",
            "如“通用名”：在该列取值相同的药品中找最优值。",
        ),
        scales=("proportional",),
    ),
    Key(
        "against",
        "header",
        "Against|基准值所在列|基准列",
        Text(
            "A column that holds the best value itself, such as the market's lowest price.",
            "直接给出最优值的列，如市场最低价。",
        ),
        scales=("proportional",),
    ),
    Key(
        "several",
        "choice",
        "Several labels|多项计分|多选",
        Text("A cell may list several labels, whose points add up.", "单元格可填多个等级，分值相加。"),
        choices=Synonyms({"sum": "sum|相加|求和|累加"}),
        scales=("fixed",),
    ),
    _NOT_APPLICABLE,
)

BAND = table(
    Key("below", "number", "Below|小于", amount=True),
    Key("up_to", "number", "Up to|不超过", amount=True),
    Key("points", "number", "Points|分值", required=True),
)
VETO = table(
    Key("column", "header", "Column|数据列", required=True),
    Key("is", "labels", "Is|等于", default=()),
    Key("above", "number", "Above|高于", amount=True),
    Key("below", "number", "Below|低于", amount=True),
    Key("unit", "choice", "Unit|单位", choices=Synonyms({"%": "%|%"})),
    Key("reason", "text", "Reason|理由"),
)
TIER = table(
    _NAME,
    Key(
        "from",
        "number",
        "From|总分下限",
        range=Range(lambda total: total <= 100, Text("a total of at most 100", "不超过 100 的总分")),
    ),
    Key(
        "top",
        "share",
        "Top share|位次居前",
        range=Range(lambda share: 0 < share <= 1, Text("a percentage, such as 25%", "百分数，如 25%")),
    ),
)

# The keys of each member of a list.
MEMBERS = {"criteria": {**GROUP, **INDICATOR}, "of": SOURCE, "bands": BAND, "vetoes": VETO, "tiers": TIER}


def keys_json() -> dict[str, list[dict[str, Any]]]:
    """The tables of keys, for the workbench's editor."""
    tables = {
        "scheme": SCHEME,
        "indicator": INDICATOR,
        "source": SOURCE,
        "band": BAND,
        "veto": VETO,
        "tier": TIER,
    }
    return {name: [key.to_dict() for key in keys.values()] for name, keys in tables.items()}
