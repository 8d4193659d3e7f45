from z1py.sweep.experiments import Answer, Experiment, Trait

EXPERIMENT = Experiment(
    "typing",
    rank=74,
    forced_by="Typing on while the write that typing has sent is held",
    happens="is answered while the user types",
    traits=Trait.TYPED_ON,
    answer=Answer("real"),
    needs=("write", "autosave"),
    then="type on",
    compared_with=(),
    is_rare=True,
)
