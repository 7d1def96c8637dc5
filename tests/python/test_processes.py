"""The GIL, Ctrl-C, forks and shutdown. Each runs in an interpreter of its own, which a fault may hang or kill."""

import os

import pytest
from support import python

# Each must erode many square kilometres.
ENDLESS = {
    "grid": "world.grid(size=1024, step=3000)",
    "sample": "world.sample('height', numpy.arange(1e6) * 3000, 0)",
    "surface": "world.surface('biome', size=1024, step=3000)",
    "blocks": "world.blocks((0, 0, 0), (20_000, 1, 20_000))",
    "scatter": "world.scatter(size=10_000)",
    "rivers": "world.rivers(size=65_000)",
    "map": "world.map(size=(1024, 16_000))",
    "export": "world.export('a.png', size=16_000)",
}


def test_ctrl_c_stops_each_long_request_and_leaves_the_world_whole(tmp_path):
    stopped = python(f"""
        import _thread, os, threading, numpy, drumlin
        world = drumlin.World("continents")
        for name, request in {ENDLESS}.items():
            call = eval("lambda: " + request)
            try:
                threading.Timer(0.1, _thread.interrupt_main).start()
                call()
            except KeyboardInterrupt:
                print(name)
        assert world.grid(size=64).tobytes() == drumlin.World("continents").grid(size=64).tobytes()
    """, cwd=tmp_path)
    assert stopped.split() == list(ENDLESS)
    assert os.listdir(tmp_path) == []


def test_a_second_ctrl_c_does_not_wait_for_an_exports_endless_piece(tmp_path):
    assert python("""
        import _thread, threading, drumlin
        def interrupt_twice(done):
            threading.Timer(0.1, _thread.interrupt_main).start()
            raise KeyboardInterrupt
        try:
            drumlin.World("continents").export("a.f32", size=1024, step=3000, threads=1, progress=interrupt_twice)
        except KeyboardInterrupt:
            print("stopped")
    """, cwd=tmp_path) == "stopped"
    assert not (tmp_path / "a.f32").exists()


def test_python_runs_during_a_request_and_can_exit_in_the_midst_of_one():
    assert python("""
        import threading, time, numpy, drumlin
        world = drumlin.World("continents")
        out = numpy.zeros((1024, 1024), "f4")
        threading.Thread(target=lambda: world.grid(size=1024, step=40, out=out, threads=1), daemon=True).start()
        while out[0, 0] == 0:
            time.sleep(0.01)
        print(out[-1, -1])
    """) == "0.0"


def test_daemon_threads_that_return_from_requests_during_shutdown_do_no_harm():
    python("""
        import threading, time, support
        world = support.hills()
        def work():
            while True:
                world.grid(size=32)
        for _ in range(4):
            threading.Thread(target=work, daemon=True).start()
        time.sleep(0.05)
    """)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_forked_workers_can_use_a_world_that_has_used_threads(tmp_path):
    python("""
        import multiprocessing, os, support
        world = support.hills()
        def work(x):
            world.export(f"{os.getpid()}.png", size=300)
            return [request(origin=(x, 0), size=500).tobytes() for request in (world.grid, world.scatter, world.map)]
        expected = [work(x) for x in range(3)]
        with multiprocessing.get_context("fork").Pool(2) as pool:
            assert pool.map(work, range(3)) == expected
    """, cwd=tmp_path)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_fork_in_the_midst_of_another_threads_request_leaves_no_lock_taken():
    python("""
        import os, signal, threading, time, drumlin
        world = drumlin.World("continents")
        def work():
            return world.grid(size=300).tobytes(), [points.tobytes() for points, _ in world.rivers(size=300)]
        world.grid(size=1, origin=(1e6, 0))
        thread = threading.Thread(target=work)
        thread.start()
        time.sleep(0.005)
        child = os.fork()
        if child == 0:
            signal.alarm(200)
            found = work()
            world = drumlin.World("continents")
            sys.exit(found != work())
        assert os.waitpid(child, 0)[1] == 0
    """)
