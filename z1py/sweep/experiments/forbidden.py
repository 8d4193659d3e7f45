from z1py.sweep.experiments import Answer, Experiment, Trait

EXPERIMENT = Experiment(
    "forbidden",
    rank=52,
    forced_by="A 403",
    happens="is forbidden",
    traits=Trait.FAILED | Trait.NOT_APPLIED | Trait.REFUSED,
    answer=Answer("error", 403, "Forbidden"),
    is_rare=True,
    is_told_apart_by_sender=True,
)
