"""Short answers have few stop words, and are known by their script."""

import pytest

from orangecontrib.textclustering.text import tokenize

ENGLISH = ["high prices", "slow delivery", "rude staff", "5 μg dose", "angle α", "great ツ"]
ANSWERS = {
    "ru": ["Высокие цены", "Медленная доставка", "Грубый персонал", "Дорого", "Плохой Wi-Fi"],
    "uk": ["Високі ціни", "Повільна доставка", "Неввічливі працівники", "Дорого"],
    "bg": ["Високи цени", "Бавна доставка", "Лошо обслужване", "Скъпо", "Мръсна стая"],
    "zh": ["价格太高", "送货慢", "服务态度差", "贵", "iPhone很好用"],
    "ja": ["値段が高い", "配達が遅い", "店員の態度", "サービス", "満足"],
    "ko": ["가격 비쌈", "배송 느림", "직원 불친절"],
    "el": ["Υψηλές τιμές", "Αργή παράδοση"],
    "ar": ["أسعار مرتفعة", "توصيل بطيء", "خدمة سيئة"],
    "fa": ["قیمت گران", "ارسال کند", "پشتیبانی ضعیف"],
    "he": ["מחירים גבוהים", "משלוח איטי"],
    "th": ["ราคาแพง", "ส่งช้า"],
    "hi": ["महंगा सामान", "धीमी डिलीवरी"],
    "en": ENGLISH,
}


@pytest.mark.parametrize("code", ANSWERS)
def test_short_answers_are_read_in_their_own_language(code):
    tokens = tokenize([*ANSWERS[code], "", "10", "", "", "?"])
    assert (tokens.language.code, tokens.other_languages) == (code, ())


def test_a_few_answers_in_another_script_get_a_notice():
    tokens = tokenize(ENGLISH * 3 + ANSWERS["ru"])
    assert tokens.language.code == "en"
    assert "(Russian)" in tokens.notices[0]


def test_a_stated_language_of_the_same_script_stands():
    assert tokenize(["Дорого", "Доставка"], "uk").language.code == "uk"
    assert tokenize(["満足", "高価"], "ja").language.code == "ja"
