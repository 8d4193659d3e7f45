from z1py.sweep.experiments import Answer, Experiment, Trait

EXPERIMENT = Experiment(
    "rejected",
    rank=56,
    forced_by="Refusing a write as invalid, in a form that the schema or a real reply shows",
    happens="is refused as invalid",
    traits=Trait.FAILED | Trait.NOT_APPLIED,
    answer=Answer("prepared"),
    needs=("write",),
    is_rare=True,
)
