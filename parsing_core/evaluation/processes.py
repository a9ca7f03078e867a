"""Call a function in other processes: to use more cores, or to measure it alone."""

import _thread
import os
import signal
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import Pipe
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")
_THREAD_LIMITS = ("TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS", "OMP_NUM_THREADS")
_busy = threading.Lock()  # in a worker, while it has a job


def side_by_side(function: Callable[..., T], jobs: Mapping[str, tuple], count: int) -> Iterator[T]:
    """The result for each named job's arguments, in order, from `count` one-thread processes."""
    from loky import BrokenProcessPool

    idle: SimpleQueue[Executor] = SimpleQueue()

    def call(name: str) -> T:
        worker = idle.get()
        try:
            return worker.submit(_job, function, *jobs[name]).result()
        except BrokenProcessPool:
            remedy = "if memory ran out, use fewer workers. Repeat the command to go on"
            raise ChildProcessError(f"the worker for {name} was killed; {remedy}") from None
        finally:
            idle.put(worker)

    with ThreadPoolExecutor(count) as threads, ExitStack() as workers:  # a thread only waits
        for _ in range(count):
            idle.put(workers.enter_context(_worker()))
        yield from threads.map(call, jobs)


@contextmanager
def _worker() -> Iterator[Executor]:
    """A pool of one, since a larger pool does not tell whose process was killed."""
    from loky import ProcessPoolExecutor

    warnings.filterwarnings("ignore", "A worker stopped")  # loky renews one that has grown large
    lifeline, our_end = Pipe(duplex=False)
    environment = dict.fromkeys(_THREAD_LIMITS, "1")
    pool = ProcessPoolExecutor(1, initializer=_start, initargs=(lifeline,), env=environment)
    with lifeline, pool, our_end:
        yield pool


def _start(lifeline: Any) -> None:
    """Once the parent closes the line or dies, interrupt the job, let it clean up, and exit."""
    from tqdm import tqdm

    def interrupt_once(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        raise KeyboardInterrupt

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        if _busy.locked():
            _thread.interrupt_main()
            _busy.acquire(timeout=30)
        os._exit(0)

    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # TensorFlow's notices would come from each
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which an abrupt exit would leak
    signal.signal(signal.SIGINT, interrupt_once)
    threading.Thread(target=watch, daemon=True).start()


def _job(function: Callable[..., T], *arguments: Any) -> T:
    with _busy:
        return function(*arguments)
