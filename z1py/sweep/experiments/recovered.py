from z1py.sweep.experiments import Answer, Experiment, Trait

EXPERIMENT = Experiment(
    "recovered",
    rank=62,
    forced_by="Failing a read, and then pressing the button that its error has brought",
    happens="works again",
    traits=Trait.RECOVERED,
    answer=Answer("error", 500, "Internal Server Error"),
    needs=("read",),
    then="retry",
    compared_with=(Trait.PENDING, Trait.FAILED),
    is_rare=True,
)
