"""The stages that workers serve, and the ways that jobs take through them."""

STAGES = ("preprocessing", "training", "scoring", "trees")
SLOW_STAGES = ("scoring", "trees")  # where analyses, reports and comparisons are worked out

READ = ("preprocessing",)
READ_TRAIN_SCORE = ("preprocessing", "training", "scoring")
READ_SCORE = ("preprocessing", "scoring")
READ_CLASSIFY = ("preprocessing", "trees")
SCORE = ("scoring",)  # for what is made from stored results
