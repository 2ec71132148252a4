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


# The order of the inputs' axes, and the weighted sum over them.
LAYOUTS = {
    "tmi": lambda x, theta: x @ theta,
    "tim": lambda x, theta: jnp.einsum("tim,i->tm", x, theta),
    "itm": lambda x, theta: jnp.tensordot(theta, x, 1),
    "apart": lambda x, theta: sum(theta[i] * own for i, own in enumerate(x)),
}


def trainer(smooth, layout):
    def window_of(table, first):
        return lax.dynamic_slice_in_dim(table, first, window, axis=int(layout == "itm" and table.ndim == 3))

    def sharpe(theta, x, earned, rate, carry, cost):
        total = LAYOUTS[layout](x, theta[1:])
        position = smooth(jnp.tanh(total + theta[0]), rate)
        change = jnp.diff(position, axis=0, prepend=0)
        reward = (position * earned - jnp.abs(position) * carry - jnp.abs(change) * cost).sum(axis=1)
        return reward.mean() / reward.std()

    @jax.jit
    def train(theta, firsts, *tables):
        def update(state, step):
            theta, mean, square, average = state
            count, first = step
            slope = 16 * jax.grad(sharpe)(theta, *jax.tree.map(lambda table: window_of(table, first), tables)) - 0.2 * theta
            mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
            theta += 0.01 * mean / (1 - 0.9**count) / (jnp.sqrt(square / (1 - 0.99**count)) + 1e-12)
            return (theta, mean, square, average + (theta - average) * jnp.minimum(1, 3 / count)), None
        zeros = jnp.zeros_like(theta)
        return lax.scan(update, (theta, zeros, zeros, zeros), (jnp.arange(1.0, updates + 1), firsts))[0][3]

    x = [features[..., i] for i in range(inputs)] if layout == "apart" else jnp.einsum(f"tmi->{layout}", features)
    firsts = jax.random.randint(keys[2], (updates,), 0, rows - window)
    return lambda: train(jnp.full(inputs + 1, 0.01), firsts, x, earned, rate, carry, cost).block_until_ready()


def timed(work):
    started = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - started[0], time.process_time() - started[1]


def warmed(way):
    work = trainer(*way)
    work()
    return timed(work), work


# It gets the quickest of its ways to lay out the inputs and to run the recurrence, by each measure.
ways = [warmed((smooth, layout)) for smooth in (in_turn, in_parallel) for layout in LAYOUTS]
best = [min(ways, key=lambda way: way[0][measure])[1] for measure in (0, 1)]
seconds, processor_seconds = map(min, zip(*(timed(work) for work in dict.fromkeys(best) for _ in range(3))))
print(json.dumps({"seconds": seconds, "processorSeconds": processor_seconds}))
