"""The catalogue's readers, on model-written files in the makers' forms."""

import json

from seqlens.corpora import published


def written(folder, *contents):
    paths = [folder / str(number) for number in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return paths


def test_xpersona_deals_dialogues_in_turn_and_skips_the_untranslated(tmp_path):
    english = [{"dialogue": [[f"hi , i'm {n} . you", "fine !"]]} for n in range(30)]
    korean = [{"dialogue": [[f"{n}?", "좋아!"]]} for n in range(25) if n != 22]
    (pairs,) = published.read_xpersona(written(tmp_path, english, korean[::2], korean[1::2]))
    assert pairs[::2] == [(f"Hi, I'm {n}. You?", f"{n}?") for n in range(25) if n != 22]
    assert pairs[1] == ("Fine!", "좋아!")


def test_the_chatbots_label_is_no_sentence(tmp_path):
    paths = written(tmp_path, 'Q,A,label\r\n"배고파, 정말",밥 먹어요.,0\r\n')
    assert published.read_chatbot(paths) == [[("배고파, 정말", "밥 먹어요.")]]


def test_flores_is_a_test_split_of_up_to_twenty_english_words(tmp_path):
    paths = written(tmp_path, f"{'a ' * 20}\n{'b ' * 21}\n", "un\ndeux\n")
    assert published.read_flores(paths) == [[], [], [("a " * 20, "un")]]
