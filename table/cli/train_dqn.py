"""``tai16 train dqn``."""

from typing import Annotated

from table.cli.flags import RuleSet, flag, settings_from_flags
from table.cli.output import JsonFlag, fail
from table.cli.train_flags import (
    Device,
    EvaluateEvery,
    EvaluateHands,
    Hands,
    NetworkName,
    Out,
    Resume,
    Threads,
    TrainingSeed,
    built_in,
    model_from,
    network_of,
    outputs_of,
    playable_rules,
    setting,
    start_torch,
)


def dqn(
    out: Out,
    start: Annotated[
        str | None, flag("FILE", "A model to improve, or shipped. [default: none]", "--from")
    ] = None,
    against: Annotated[
        list[str] | None,
        flag("BOT", "A built-in opponent: once for all three, or three times. [default: itself]"),
    ] = None,
    hands: Hands = 2000,
    rules: RuleSet = None,
    network: NetworkName = None,
    learning_rate: Annotated[float | None, setting("X", "Adam's step.", 0.002, 0.0002)] = None,
    discount: Annotated[float | None, setting("X", "For each decision.", 0.9, 1)] = None,
    steps: Annotated[int | None, setting("N", "Decisions that a return spans.", 1, 4)] = None,
    shaping: Annotated[
        float | None, setting("POINTS", "The potential of a step of shanten.", 1000, 0)
    ] = None,
    anchor: Annotated[
        float | None, setting("X", "Penalty on the drift from the first policy.", 0, 0.05)
    ] = None,
    epsilon: Annotated[float | None, setting("X", "Share of random moves.", 0.1, 0)] = None,
    temperature: Annotated[
        float | None, setting("X", "Of the softmax that draws the other moves.", 0, 1)
    ] = None,
    warm_up: Annotated[
        int | None,
        setting("HANDS", "Epsilon falls from 1; with --from, the policy is held.", 100, 1000),
    ] = None,
    tables: Annotated[int | None, setting("N", "Hands played side by side.", 16, 64)] = None,
    batch: Annotated[int | None, setting("N", "Transitions in an update.", 64, 256)] = None,
    reuse: Annotated[float | None, setting("X", "Times that each is learned from.", 2, 1)] = None,
    buffer: Annotated[int | None, setting("N", "Decisions kept for replay.", 50_000)] = None,
    target_every: Annotated[
        int | None, setting("N", "Updates between copies to the target network.", 100)
    ] = None,
    evaluate_every: EvaluateEvery = None,
    evaluate_hands: EvaluateHands = 256,
    seed: TrainingSeed = 0,
    resume: Resume = False,
    device: Device = None,
    threads: Threads = 1,
    as_json: JsonFlag = False,
) -> None:
    """Learn by deep Q-learning, in self-play or against built-in bots."""
    from rules.options import stored_options
    from seats.learning.settings import FROM_A_MODEL, ITSELF, DqnSettings

    files = outputs_of(out, resume)
    settings = settings_from_flags(
        lambda **given: DqnSettings(**({} if start is None else dict(FROM_A_MODEL)) | given),
        learning_rate=learning_rate, discount=discount, steps=steps, shaping=shaping,
        anchor=anchor, epsilon=epsilon, temperature=temperature, warm_up=warm_up, tables=tables,
        batch=batch, reuse=reuse, buffer=buffer, target_every=target_every,
    )  # fmt: skip
    opponents = against or []
    if all(spec.strip().lower() == ITSELF for spec in opponents):
        opponents = []
    if len(opponents) not in (0, 1, 3):
        fail(
            f"--against: give it once for all three opponents, or three times, not {len(opponents)}"
        )
    opponents *= 3 if len(opponents) == 1 else 1
    named, rule_set = [*map(built_in, opponents)], playable_rules(rules or "taiwan")
    first, origin = (
        (network_of(network), None) if start is None else model_from(start, files, resume)
    )
    if network and not isinstance(first, str) and network_of(network) != first.network:
        fail(f"--network: {start} is a {first.network} network")
    on = start_torch(device, threads)

    from seats.learning.dqn import QLearning
    from table.cli.train_run import Run

    recipe = {
        "trainer": "dqn",
        "--from": origin,
        "--network": first if isinstance(first, str) else first.network,
        "--against": " ".join(named) or ITSELF,
        "--seed": seed,
        "--evaluate-hands": evaluate_hands,
        **{f"--{name.replace('_', '-')}": value for name, value in settings},
        **{f"the rule {name}": value for name, value in stored_options(rule_set).items()},
    }
    learning = QLearning(first, rule_set, opponents, settings, seed, on)
    panels = {"Shanten at the end": ["shanten"], "Huber loss": ["loss"]}
    panels |= {"Drift, in nats": ["drift"]} if settings.anchor else {}
    held = 0 if start is None else settings.warm_up
    run = Run(learning, evaluate_hands, files, recipe, panels)
    run.carry_out(hands, evaluate_every, held, resume=resume, as_json=as_json)
