"""Gymnasium and PettingZoo environments for any game on the engine, or with an `encoding`. They need the extra `rl`.

Importing this registers `turnloom/GAME-v1` for each installed game.
"""

import turnloom
from turnloom.kit.extras import needing
from turnloom.registry import registry

with needing("rl"):
    import gymnasium

    from turnloom.kit.learning import EncodedBot
    from turnloom_sim.rl.multiplayer import AECEnv
    from turnloom_sim.rl.single import Env
    from turnloom_sim.rl.vector import VectorEnv

__all__ = ["AECEnv", "EncodedBot", "Env", "VectorEnv"]

for _name in registry().games():
    gymnasium.register(
        f"turnloom/{_name}-v1",
        entry_point=f"{__name__}:Env",
        vector_entry_point=f"{__name__}:VectorEnv",
        kwargs={"game": _name} | ({"opponents": "random"} if turnloom.load(_name).players > 1 else {}),
    )
