"""Call a function in other processes: to use more cores, or to measure it alone."""

import os
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

T = TypeVar("T")
_ONE_THREAD = {"TF_NUM_INTRAOP_THREADS": "1", "TF_NUM_INTEROP_THREADS": "1", "OMP_NUM_THREADS": "1"}


def side_by_side(function: Callable[..., T], jobs: Mapping[str, tuple], count: int) -> Iterator[T]:
    """The result for each named job's arguments, in order, from `count` one-thread processes."""
    from multiprocessing import Pipe

    from loky import BrokenProcessPool, ProcessPoolExecutor

    warnings.filterwarnings("ignore", "A worker stopped")  # loky renews one that has grown large
    lifeline, our_end = Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, initializer=_start, initargs=(lifeline,), env=_ONE_THREAD)
    try:
        waiting = {name: pool.submit(function, *arguments) for name, arguments in jobs.items()}
        for name in jobs:
            yield waiting[name].result()
    except BrokenProcessPool:
        remedy = "if memory ran out, use fewer workers. Repeat the command to go on"
        raise ChildProcessError(f"a worker was killed, so {name} is unfinished; {remedy}") from None
    finally:
        pool.shutdown(kill_workers=True)


def _start(lifeline: Any) -> None:
    from tqdm import tqdm

    def end_with_parent() -> None:
        try:
            lifeline.recv()  # nothing is ever sent, but this fails when the parent dies
        finally:
            os._exit(0)

    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # TensorFlow's notices would come from each
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which an abrupt exit would leak
    threading.Thread(target=end_with_parent, daemon=True).start()
