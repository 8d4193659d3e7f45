from z1py.sweep.experiments import Answer, Experiment, Trait

EXPERIMENT = Experiment(
    "reordered",
    rank=80,
    forced_by="Holding a read until a newer search, filter, tab or page has had its reply",
    happens="is overtaken",
    traits=Trait.OVERTAKEN,
    answer=Answer("real"),
    then="overtake",
    compared_with=(),
)
