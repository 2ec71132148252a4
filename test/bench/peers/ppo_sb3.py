"""Stable-Baselines3's PPO on a trading environment, with the network and the work that Holdout is given.

usage: ppo_sb3.py UNITS ROLLOUT EPOCHS STEPS THREADS
The actor and the critic each have one tanh layer. Stable-Baselines3 itself has no recurrent PPO.
Each epoch is one batch, as Holdout's is, which is also the peer's fastest. The ten markets are stepped as one NumPy
vector, and know nothing but a fee, so that the time is the learner's.
"""
import json
import sys
import time

import gymnasium as gym
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv

BARS, INPUTS, WORKERS, FEE = 50_000, 38, 10, 0.05
rng = np.random.default_rng(0)
table = rng.standard_normal((BARS, INPUTS), dtype=np.float32)
moves = rng.standard_normal(BARS)


class Markets(VecEnv):
    def __init__(self):
        super().__init__(WORKERS, gym.spaces.Box(-np.inf, np.inf, (INPUTS,), np.float32), gym.spaces.Discrete(3))

    def reset(self):
        self.bars, self.positions = np.arange(WORKERS) * (BARS // WORKERS), np.zeros(WORKERS)
        return table[self.bars]

    def step_async(self, actions):
        self.targets = actions - 1

    def step_wait(self):
        rewards = self.targets * moves[self.bars] - FEE * np.abs(self.targets - self.positions)
        self.bars, self.positions = (self.bars + 1) % BARS, self.targets
        seen = table[self.bars]
        seen[:, -1] = self.positions
        return seen, rewards, np.zeros(WORKERS, bool), [{}] * WORKERS

    def get_attr(self, *_):
        return [None] * WORKERS

    set_attr = env_method = env_is_wrapped = close = get_attr


units, rollout, epochs, steps, threads = map(int, sys.argv[1:])
torch.set_num_threads(threads)
work = dict(n_steps=rollout, batch_size=WORKERS * rollout, n_epochs=epochs, ent_coef=0.06, device="cpu")
model = PPO("MlpPolicy", Markets(), policy_kwargs=dict(net_arch=dict(pi=[units], vf=[units])), **work)
model.learn(4_000)
start = time.perf_counter()
model.learn(steps)
print(json.dumps({"stepsPerSecond": round(model.num_timesteps / (time.perf_counter() - start))}))
