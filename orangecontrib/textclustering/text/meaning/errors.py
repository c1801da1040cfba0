"""The reasons why a sentence model cannot be used. For each, words alone are a way on."""

from ...base.errors import InputError


class MissingModelError(InputError):
    """A sentence model is not on this computer, or is not the one that was used."""

    def __init__(self, name: str, is_different: bool = False) -> None:
        problem = "is not the one that was used" if is_different else "is not on this computer"
        super().__init__(
            f'The sentence model "{name}" {problem}. Download it, choose its folder, '
            "or go on by words alone."
        )
        self.name = name
        self.is_different = is_different


class UnusableModelError(MissingModelError):
    """A sentence model is here, but it cannot be run, so a download would not help."""

    def __init__(self, name: str, reason: str) -> None:
        super().__init__(name)
        self.args = (
            f'The sentence model "{name}" cannot be used: {reason}. You can go on by words alone.',
        )
