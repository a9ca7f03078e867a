"""What both assignments' checks share. The build copies this into them, without this line."""

import traceback

import numpy as np


class Marks:
    """A student's running total. A failed check prints its case, and stops nothing."""

    def __init__(self, total):
        self.total, self.earned = total, {}

    def check(self, task, check, points):
        self.earned[task] = 0
        try:
            check()
        except NotImplementedError:
            print(f"Task {task} is not written yet.")
        except AssertionError as error:
            print(f"Task {task} fails. {error}")
        except Exception:
            print(f"Task {task} fails, with this error.\n{traceback.format_exc(limit=-2)}")
        else:
            self.earned[task] = points
            print(f"Task {task} passes.")
        print(f"So far: {sum(self.earned.values())} of {self.total} points for the code.")

    def then(self, experiment):
        """Run something that needs every task."""
        if sum(self.earned.values()) == self.total:
            return experiment()
        return print("This cell needs all the tasks. Run it again once they pass.")


def require(condition, message):
    if not condition:
        raise AssertionError(message)


def expect(case, found, expected):
    require(_same(found, expected), f"{case}\n  should give {expected!r}\n  but gives {found!r}")


def _same(found, expected):
    if isinstance(expected, np.ndarray):
        alike = isinstance(found, np.ndarray) and found.shape == expected.shape
        return alike and np.allclose(found, expected, atol=0.005)
    if isinstance(expected, float):
        return np.isscalar(found) and np.isclose(found, expected, atol=0.005)
    if isinstance(expected, list | tuple):
        alike = isinstance(found, list | tuple) and len(found) == len(expected)
        return alike and all(map(_same, found, expected))
    return not isinstance(found, np.ndarray) and found == expected


### BEGIN HIDDEN TESTS
TEACHER = globals()  # the marker puts the teacher's solutions here


def like_the_teachers(name, cases):
    for case in cases:
        expect(f"{name}{case}", globals()[name](*case), TEACHER[name](*case))


### END HIDDEN TESTS
