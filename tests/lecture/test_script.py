"""A teacher's own text."""

import pytest

from seqlens import SeqlensError
from seqlens.lecture.deck import Lecture
from seqlens.lecture.script import SHIPPED, copy_script, fill, read_script

OWN = """order = ["Welcome", "Attention", "Again"]

[slides.Welcome]
text = "Week 3: *attention*. {braces} stay."

[slides.Attention]
title = "Où regarder"
question = "After {written}?"

[slides.Again]
like = "Attention"
example = "I will never forget that winter."
"""


def lecture_of(folder, text, encoding="utf-8"):
    (folder / "en.toml").write_bytes(text.encode(encoding))
    return Lecture(folder)


def test_both_languages_have_the_same_texts():
    english, korean = read_script("en"), read_script("ko")
    assert english.words.keys() == korean.words.keys()
    assert {n: {*t} for n, t in english.slides.items()} == {
        n: {*t} for n, t in korean.slides.items()
    }


def test_a_form_follows_its_number_and_a_value_is_never_read_as_a_blank():
    assert [fill("{n} {n|word|words}", n=n) for n in (0, 1, 2)] == ["0 words", "1 word", "2 words"]
    assert fill("{a} {b}", a="{b}", b="x") == "{b} x"


@pytest.mark.parametrize(("encoding", "ending"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_a_teacher_changes_adds_and_orders_slides(tmp_path, encoding, ending):
    lecture = lecture_of(tmp_path, OWN.replace("\n", ending), encoding)
    welcome, attention, again = map(lecture.slide, lecture.names)
    assert (welcome["title"], welcome["frames"]) == ("Welcome", [])
    assert welcome["text"] == "Week 3: *attention*. {braces} stay."
    assert (attention["title"], attention["question"]) == (
        "Où regarder",
        "After Elle a acheté une?",
    )
    assert again["link"]["query"]["text"] == "I will never forget that winter."
    titles = [slide["title"] for slide in lecture.slide("Attention", "ko")["slides"]]
    assert titles == ["Welcome", "어텐션", "Again"]


def test_a_copy_of_the_shipped_text_changes_nothing(tmp_path):
    copy_script(tmp_path / "new")
    assert [read_script(n, tmp_path / "new") for n in ("en", "ko")] == [
        *map(read_script, ("en", "ko"))
    ]


def test_a_new_example_does_not_keep_the_old_ones_reference_or_meaning(tmp_path):
    text = (SHIPPED / "en.toml").read_text("utf-8")
    for name in ("Teacher forcing", "Greedy and beam"):
        text = text.replace(read_script("en").slides[name]["example"], "We saw a big bird.")
    lecture = lecture_of(tmp_path, text)
    assert "oiseau" in lecture.slide("Teacher forcing")["link"]["query"]["reference"]
    assert lecture.slide("Greedy and beam")["link"]["query"]["model"] == "en-fr"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[slides.BLEU]\ntitel = "x"', "no text named titel"),
        ('[slides.BLEU]\nanswer = "{scor}"', r"nothing to put in \{scor\}"),
        ('[slides.BLEU]\nchoices = ["a"]', "a list of 3 texts"),
        ("[slides.BLEU]\ntitle = 3", "in quotation marks"),
        ('[slides.BLEU]\naddress = "javascript:go()"', "must begin with https"),
        ('[slides.Mine]\nlike = "Blue"', "no shipped slide has that name"),
        ('[slides.Mine]\nlike = "BLEU"\nexample = ""', "needs an example"),
        ('[slides.attention]\nquestion = "x"', "no text named question"),
        ('order = ["BLEU", "Atention"]', "no table for the slide “Atention”"),
        ("order = []", "names no slide"),
        ('title = "x"', "“title” is not"),
        ("[slides.BLEU]\ntitle = “x”", "line 2"),
    ],
)
def test_a_mistake_is_named_with_its_file(tmp_path, text, message):
    with pytest.raises(SeqlensError, match=rf"en\.toml.*{message}"):
        lecture_of(tmp_path, text)


def test_another_encoding_and_a_folder_without_a_lecture_are_refused(tmp_path):
    with pytest.raises(SeqlensError, match="holds no lecture"):
        Lecture(tmp_path)
    with pytest.raises(SeqlensError, match="not in UTF-8"):
        lecture_of(tmp_path, OWN, "cp1252")
