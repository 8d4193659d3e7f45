from z1py.sweep.experiments import Answer, Experiment, Trait

EXPERIMENT = Experiment(
    "malformed",
    rank=50,
    forced_by="A 200 with broken JSON",
    traits=Trait.FAILED,
    answer=Answer("text", 200, '{"data": [{"id": 1, "name": "'),
    needs=("own connection", "json"),
)
