import gc
from contextlib import closing

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import ridesim
from ridesim.env import MAX_OFFERS, DriverEnv


@pytest.fixture
def env():
    with gymnasium.make("ridesim/Driver-v0", drivers=30) as env:
        yield env.unwrapped


def shift(env, **reset):
    """Plays one shift, taking the last legal action, and returns its steps."""
    observation, _ = env.reset(**reset)
    steps, terminated = [], False
    while not terminated:
        steps.append(env.step(np.flatnonzero(observation["action_mask"])[-1]))
        observation, _, terminated, truncated, info = steps[-1]
        assert observation in env.observation_space and not truncated and not info["illegal"]
    return steps


def test_it_passes_check_env_with_no_warning(env):
    check_env(env)  # warnings are errors in these tests


def test_an_episode_is_the_logged_shift(env, cli):
    episodes = [shift(env, seed=5, options={"log": "log"}), shift(env)]
    env.close()
    for day, steps in enumerate(episodes, 1):
        logged = cli("shift", "log", "--driver=1", f"--day={day}")
        assert sum(step[1] for step in steps) == pytest.approx(logged["return"])
        minutes = sum(decision["minutes"] for decision in logged["decisions"])
        assert sum(step[4]["minutes"] for step in steps) == pytest.approx(minutes, abs=0.01)
        assert {"rode", "moved"} <= {step[4]["result"] for step in steps}
    assert data_equivalence(episodes, [shift(env, seed=5), shift(env)], exact=True)


def test_a_seed_settles_the_episodes_after_it(env):
    second = shift(env, seed=1) and shift(env)
    env.reset(seed=1)
    env.step(1)  # this shift is abandoned
    assert data_equivalence(shift(env), second, exact=True)
    assert not data_equivalence(shift(env, seed=2), shift(env, seed=1))


def test_each_action_does_what_its_row_says():
    settings = {"market.max_offers": MAX_OFFERS}
    with DriverEnv(settings, drivers=3, requests_per_day=20000) as env:
        env.action_space.seed(1)
        observation, info = env.reset(seed=1)
        taken = set()
        for _ in range(200):
            assert (info["action_mask"] == env.action_masks()).all()
            action = env.action_space.sample(info["action_mask"])
            to = observation["to"][action]
            observation, _, terminated, _, info = env.step(action)
            if info["result"] != "lost":
                assert observation["zone"] == to
                assert (info["result"] == "rode") == (action >= env.action_space.n - MAX_OFFERS)
                taken.add(action)
            if terminated:
                observation, info = env.reset()
        assert env.action_space.n - 1 in taken
    with pytest.raises(ridesim.Error, match="max_offers"):
        DriverEnv({"market.max_offers": MAX_OFFERS + 1})


def test_a_masked_action_waits_and_says_so(env):
    _, info = env.reset(seed=1)
    *masked, info = env.step(np.flatnonzero(info["action_mask"] == 0)[0])
    env.reset(seed=1)
    assert info["illegal"] and data_equivalence(tuple(masked), env.step(0)[:4], exact=True)
    with pytest.raises(ValueError, match="must be an integer from 0"):
        env.step(99)


def test_the_end_of_a_shift_terminates_and_a_step_limit_truncates(env):
    assert shift(env, seed=1)[-1][0]["minutes_left"] == 0
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    with gymnasium.make("ridesim/Driver-v0", drivers=30, max_episode_steps=2) as limited:
        for day in 1, 2:
            assert limited.reset()[1]["day"] == day
            assert [limited.step(0)[2:4] for _ in range(2)] == [(False, False), (False, True)]


def test_it_runs_in_a_vector():
    with closing(gymnasium.make_vec("ridesim/Driver-v0", 2, "sync", drivers=30)) as envs:
        envs.reset(seed=1)
        assert np.sum([envs.step(np.zeros(2, np.int64))[2] for _ in range(300)], axis=0).min() >= 1


def test_a_refused_reset_can_be_tried_again(env):
    env.reset(options={"log": "log"})
    with pytest.raises(ridesim.Error, match="exists"):
        env.reset(options={"log": "log"})
    assert shift(env)


def test_a_dropped_environment_leaves_no_process():
    DriverEnv(drivers=1).reset()
    gc.collect()  # the fixture that every test has looks for children
