"""The words that people put above a column, and what they mean."""

import re
import unicodedata

from seqlens.corpora.readers.table import Row

# A line holds a meaning, then the words that have it. A word and its translations share a line,
# which is what tells the header "English, French" from the pair "English, anglais".
_LANGUAGES = """
en eng english anglais englisch inglés ingles inglese 영어 영문 英語 英语 английский
fr fra fre french français francais französisch francés francese 프랑스어 불어
de deu ger german deutsch allemand alemán tedesco 독일어
ko kor kr korean coréen koreanisch coreano 한국어 한글 국문
es spa spanish español espanol espagnol spanisch spagnolo 스페인어
it ita italian italiano italien italienisch 이탈리아어
pt por portuguese português portugais portugiesisch
nl nld dutch nederlands néerlandais niederländisch
ru rus russian русский russe russisch 러시아어
zh zho cmn chinese mandarin 中文 汉语 chinois chinesisch 중국어
ja jpn jp japanese 日本語 japonais japanisch 일본어
ar ara arabic العربية arabe arabisch
hi hin hindi
tr tur turkish türkçe
pl pol polish polski
cs ces czech čeština
ro ron romanian română
sv swe swedish svenska
da danish dansk
no nb nob norwegian norsk
fi finnish suomi
el ell greek ελληνικά
he heb hebrew עברית
hu hun hungarian magyar
uk ukr ukrainian українська
bg bul bulgarian
vi vietnamese
th tha thai
fa pes persian farsi
bn bengali
ta tamil
ur urdu
sw swahili
ca catalan català
eo epo esperanto
la lat latin
id ind indonesian
"""
_OTHER_WORDS = """
source src original input question front prompt quelle entrée origen fuente 원문 입력 질문
target tgt trg translation translated output answer back response reference ref cible traduction
target réponse sortie ziel übersetzung antwort traducción destino 번역 번역문 출력 답변
text texts sentence sentences phrase word words term segment seg texte mot terme satz wort frase
text texto palabra 문장 단어 column col field
language lang langue sprache idioma 언어
aside id ids idx index number num nr key note notes comment comments attribution license licence
aside tag tags url author date score category topic level lesson domain split unnamed audio uuid
aside remark remarks
aside remarque commentaire kommentar auteur numéro nummer datum 번호 비고 메모 출처 날짜
"""


def _meanings(table: str) -> dict[str, str]:
    return {word: words[0] for words in map(str.split, table.splitlines()) for word in words}


_CODES = _meanings(_LANGUAGES)
_MEANINGS = _CODES | _meanings(_OTHER_WORDS)
del _MEANINGS["aside"]
_MEANINGS["indonesian"] = _MEANINGS["ind"] = "id"  # the bare code reads as "identifier"


def _words(label: str) -> list[str]:
    if len(label) > 40:
        return []
    label = unicodedata.normalize("NFC", label.strip())
    label = re.sub(r"^([a-z]{2})[-_](?:[A-Z]{2}|Hans|Hant|Latn)$", r"\1", label)  # en-US
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label).lower())


def meaning(label: str) -> frozenset[str]:
    """What a column's label stands for; empty unless every word is one that labels use."""
    words = _words(label)
    known = [word in _MEANINGS for word in words]
    if not any(known) or label.rstrip().endswith((".", "!", "?")):
        return frozenset()
    if not all(
        ok or word.isdigit() or len(word) == 1 for word, ok in zip(words, known, strict=True)
    ):
        return frozenset()
    return frozenset(_MEANINGS.get(word, word) for word in words)


def language(label: str) -> str:
    """The code of the language that a label names, or ""."""
    codes = meaning(label) & set(_CODES.values())
    return next(iter(codes)) if len(codes) == 1 else ""


def is_aside(label: str) -> bool:
    """Whether a label announces something other than sentences: ids, notes, language codes."""
    words = meaning(label)
    return "aside" in words or ("language" in words and not language(label))


def is_header(row: Row) -> bool:
    """Whether two cells are labels of different things, and so cannot translate each other."""
    labels = [text.strip() for text in row if text.strip()]
    known = {meaning(label) for label in labels} - {frozenset()}
    if len(known) >= 2:
        return not any(label.endswith((".", "!", "?")) and " " in label for label in labels)
    return (
        bool(known)
        and len(set(labels)) > 1
        and all("_" in label and label.isidentifier() for label in labels)
    )
