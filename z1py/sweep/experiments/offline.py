from z1py.sweep.experiments import Answer, Experiment, Trait

EXPERIMENT = Experiment(
    "offline",
    rank=40,
    forced_by="A network error, also for a script that a control loads",
    happens="fails",
    traits=Trait.FAILED | Trait.NOT_APPLIED | Trait.CUT_OFF,
    answer=Answer("network error"),
    needs=("own connection",),
    is_told_apart_by_sender=True,
)
