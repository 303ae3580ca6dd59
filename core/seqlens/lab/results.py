"""What checking a student's file finds. It crosses from her process to ours as JSON."""

from typing import Literal

from pydantic import BaseModel

from seqlens.lab.pictures import Picture

Status = Literal["passed", "wrong", "crashed", "stopped", "not begun"]
REWARD = "reward"  # the task after the exercises


class Result(BaseModel):
    """What checking one exercise found."""

    name: str
    status: Status
    message: str = ""
    mistake: str = ""  # a classic one that gives the same results
    given: dict[str, str] = {}  # the arguments on which it first failed
    pictures: list[Picture] = []
    printed: str = ""

    @property
    def ran(self) -> bool:
        """Whether it gave an answer, right or wrong."""
        return self.status in ("passed", "wrong")


class Reward(BaseModel):
    """What a student's functions do inside the real model."""

    source: str = ""
    used: list[str] = []  # the functions that were hers
    translation: str = ""
    right_translation: str = ""
    attention: Picture | None = None
    searches: list[list[list[str]]] = []  # hers and ours: what each step kept, then the results
    problems: list[str] = []


class Report(BaseModel):
    """What checking one file found."""

    results: list[Result]
    problems: list[str] = []  # with the file as a whole
    reward: Reward | None = None

    @property
    def passed(self) -> int:
        return sum(result.status == "passed" for result in self.results)
