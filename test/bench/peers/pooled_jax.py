"""The pooled trader of the preset `portfolio` in JAX, with the whole run compiled: windows, gradient and Adam.

usage: pooled_jax.py ROWS MEMBERS INPUTS WINDOW UPDATES
"""
import json
import sys
import time

import jax
import jax.numpy as jnp
from jax import lax

rows, members, inputs, window, updates = map(int, sys.argv[1:])
keys = jax.random.split(jax.random.key(0), 3)
features = jax.random.normal(keys[0], (rows, members, inputs))
earned = 0.01 * jax.random.normal(keys[1], (rows, members))
rate, carry, cost = (jnp.full((rows, members), value) for value in (1 / 3, 1e-5, 1e-4))


def in_turn(aim, rate):
    def step(held, bar):
        held += bar[1] * (bar[0] - held)
        return held, held
    return lax.scan(step, jnp.zeros(members), (aim, rate))[1]


def in_parallel(aim, rate):
    return lax.associative_scan(lambda a, b: (a[0] * b[0], b[0] * a[1] + b[1]), (1 - rate, rate * aim))[1]


def trainer(smooth, inputs_last):
    def sharpe(theta, x, earned, rate, carry, cost):
        total = x @ theta[1:] if inputs_last else jnp.einsum("tim,i->tm", x, theta[1:])
        position = smooth(jnp.tanh(total + theta[0]), rate)
        change = jnp.diff(position, axis=0, prepend=0)
        reward = (position * earned - jnp.abs(position) * carry - jnp.abs(change) * cost).sum(axis=1)
        return reward.mean() / reward.std()

    @jax.jit
    def train(theta, firsts, *tables):
        def update(state, step):
            theta, mean, square, average = state
            count, first = step
            slope = 16 * jax.grad(sharpe)(theta, *(lax.dynamic_slice_in_dim(t, first, window) for t in tables)) - 0.2 * theta
            mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
            theta += 0.01 * mean / (1 - 0.9**count) / (jnp.sqrt(square / (1 - 0.99**count)) + 1e-12)
            return (theta, mean, square, average + (theta - average) * jnp.minimum(1, 3 / count)), None
        zeros = jnp.zeros_like(theta)
        return lax.scan(update, (theta, zeros, zeros, zeros), (jnp.arange(1.0, updates + 1), firsts))[0][3]

    x = features if inputs_last else jnp.array(features.transpose(0, 2, 1))
    firsts = jax.random.randint(keys[2], (updates,), 0, rows - window)
    return lambda: train(jnp.full(inputs + 1, 0.01), firsts, x, earned, rate, carry, cost).block_until_ready()


def best_seconds(work):
    work()
    taken = []
    for _ in range(3):
        started = time.perf_counter()
        work()
        taken.append(time.perf_counter() - started)
    return min(taken)


# It gets the quickest of its ways to lay out the inputs and to run the recurrence.
ways = [trainer(smooth, last) for smooth in (in_turn, in_parallel) for last in (True, False)]
print(json.dumps({"seconds": min(map(best_seconds, ways))}))
