from z1py.sweep.experiments import Answer, Experiment, Trait

EXPERIMENT = Experiment(
    "offline",
    rank=40,
    forced_by="A network error",
    happens="fails",
    traits=Trait.FAILED | Trait.NOT_APPLIED,
    answer=Answer("network error"),
    needs=("own connection",),
)
