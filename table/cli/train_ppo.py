"""``tai16 train ppo``."""

from typing import Annotated

from table.cli.flags import flag, settings_from_flags
from table.cli.output import JsonFlag
from table.cli.train_flags import (
    Device,
    EvaluateEvery,
    EvaluateHands,
    Hands,
    Out,
    Resume,
    Threads,
    TrainingSeed,
    built_in,
    model_from,
    outputs_of,
    playable_rules,
    setting,
    start_torch,
)

_POOL = ("itself",) * 4 + ("past",) + ("efficient",) * 2 + ("greedy",)


def ppo(
    out: Out,
    start: Annotated[
        str | None, flag("FILE", "A model to improve, or shipped. [default: a new one]", "--from")
    ] = None,
    against: Annotated[
        list[str] | None,
        flag(
            "BOT",
            "A built-in bot, itself or past. Repeat it for a pool, from which each opponent is"
            " drawn. [default: itself 4 times, efficient twice, past and greedy]",
        ),
    ] = None,
    hands: Hands = 200_000,
    rules: Annotated[
        list[str] | None,
        flag("NAME|FILE", "A preset, a house or a file. Repeat it for a mix. [default: taiwan]"),
    ] = None,
    learning_rate: Annotated[float | None, setting("X", "Adam's step.", 0.0004)] = None,
    entropy: Annotated[
        float | None, setting("X", "The reward for a nat of doubt, in usual wins.", 0.007)
    ] = None,
    trace: Annotated[float | None, setting("X", "The λ of the returns.", 0.97)] = None,
    warm_up: Annotated[
        int | None, setting("HANDS", "The first, with no policy gradient yet.", 30_000)
    ] = None,
    tables: Annotated[int | None, setting("N", "Hands in a round.", 4096)] = None,
    batch: Annotated[int | None, setting("N", "Decisions in an update.", 2048)] = None,
    evaluate_every: EvaluateEvery = None,
    evaluate_hands: EvaluateHands = 4096,
    seed: TrainingSeed = 0,
    resume: Resume = False,
    device: Device = None,
    threads: Threads = 1,
    as_json: JsonFlag = False,
) -> None:
    """Improve a model by policy gradients, against itself and a pool of opponents."""
    from rules.options import stored_options
    from seats.learning.settings import ITSELF, PAST, PpoSettings

    files = outputs_of(out, resume)
    settings = settings_from_flags(
        PpoSettings, learning_rate=learning_rate, entropy=entropy, trace=trace, warm_up=warm_up,
        tables=tables, batch=batch,
    )  # fmt: skip
    own = ITSELF, PAST
    pool = [word if (word := spec.strip().lower()) in own else spec for spec in against or _POOL]
    named = [spec if spec in own else built_in(spec) for spec in pool]
    rule_sets = [*map(playable_rules, rules or ["taiwan"])]
    first, origin = (None, None) if start is None else model_from(start, files, resume)
    on = start_torch(device, threads)

    from seats.learning.ppo import Ppo
    from table.cli.train_run import Run

    recipe = {
        "trainer": "ppo",
        "--from": origin,
        "--against": " ".join(named),
        "--seed": seed,
        "--evaluate-hands": evaluate_hands,
        **{f"--{name.replace('_', '-')}": value for name, value in settings},
        "the number of --rules": len(rule_sets),
        **{
            f"the rule {name} of --rules {number}": value
            for number, rule_set in enumerate(rule_sets, 1)
            for name, value in stored_options(rule_set).items()
        },
    }
    learning = Ppo(first, rule_sets, pool, settings, seed, on)
    panels = {"Entropy, in nats": ["entropy"], "Spread of the advantages, in points": ["noise"]}
    run = Run(learning, evaluate_hands, files, recipe, panels)
    run.carry_out(
        hands, evaluate_every, settings.warm_up if first else 0, resume=resume, as_json=as_json
    )
