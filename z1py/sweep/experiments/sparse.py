from z1py.sweep.experiments import Answer, Experiment, Trait

EXPERIMENT = Experiment(
    "sparse",
    rank=22,
    forced_by="The real reply, less the fields that a schema, a type or a reply calls optional",
    happens="lacks an optional field",
    traits=Trait.ODD,
    answer=Answer("prepared"),
    needs=("read",),
    compared_with=(),
    is_rare=True,
)
