"""The one way the product says no."""


class Refusal(Exception):
    """A request that cannot be served. The message names the cause and the cure."""

    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.status = status
