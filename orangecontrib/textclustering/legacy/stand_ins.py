"""The base of the classes that old pickles and files are read into."""

from typing import Any


class StandIn:
    """Has whatever fields were stored. With a method `today`, it becomes what that returns."""

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(name)

    def __setstate__(self, state: dict) -> None:
        vars(self).update(state)
        if hasattr(self, "today"):
            new = self.today()
            self.__dict__, self.__class__ = dict(vars(new)), type(new)
