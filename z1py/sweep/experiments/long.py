from z1py.sweep.experiments import Answer, Experiment, Trait

EXPERIMENT = Experiment(
    "long",
    rank=24,
    forced_by="The real reply, with texts as long as the schema allows, or of 120 letters",
    happens="brings a long text",
    traits=Trait.ODD | Trait.LONG,
    answer=Answer("prepared"),
    needs=("read",),
    compared_with=(),
    is_rare=True,
)
