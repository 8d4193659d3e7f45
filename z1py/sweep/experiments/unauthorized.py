from z1py.sweep.experiments import Answer, Experiment, Trait

EXPERIMENT = Experiment(
    "unauthorized",
    rank=60,
    forced_by="A 401 for it and all later requests, but for the usual tries of each read beside "
    "it. A fragment is asked for with no cookie",
    happens="finds the session ended",
    traits=Trait.FAILED | Trait.NOT_APPLIED | Trait.REFUSED | Trait.SESSION_ENDED,
    answer=Answer("error", 401, "Unauthorized"),
    is_rare=True,
    is_told_apart_by_sender=True,
)
