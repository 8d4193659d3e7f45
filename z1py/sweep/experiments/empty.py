from z1py.sweep.experiments import Answer, Experiment, Trait

EXPERIMENT = Experiment(
    "empty",
    rank=20,
    forced_by="The real reply, with its lists emptied, and its counts, paging and headers to match",
    happens="comes back empty",
    traits=Trait.EMPTY,
    answer=Answer("emptied"),
    needs=("read", "list"),
    compared_with=(),
)
