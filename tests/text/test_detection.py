"""Short answers are read in their own language, and English ones are never taken for another."""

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
    "de": ["zu teuer", "langsame Lieferung", "unfreundliches Personal", "schmutziges Zimmer"],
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


def test_a_few_words_do_not_overrule_the_stated_language():
    assert tokenize(["Дорого", "Доставка"], "uk").language.code == "uk"
    assert tokenize(["満足", "高価"], "ja").language.code == "ja"


@pytest.mark.parametrize(
    "answers",
    [
        ["Wait time"] * 9,
        ["Not much,", "im not certain", "halt", "nada", "Wait time", "ok", "n/a"],
        ["Audi", "BMW", "Mercedes", "Volkswagen", "Porsche", "Opel", "Renault", "Peugeot"],
        ["pizza", "pasta", "lasagne", "risotto", "espresso", "tiramisu", "pesto"],
        ["Make an alarm for Mondays at 9am", *["Please wake me up earlier than usual"] * 3],
        ["ALTA LTD <ALA> 2ND QTR NET. Shr 1.10 dlrs vs 1.31 dlrs Net 12.1 mln vs 14.5 mln"]
        + [f"The company said that its profit rose in {year}" for year in range(1980, 1988)],
        ["👍👍", "😡😡😡", "❤️", "😋 🙁", "🎉🎉", "12345678 9012"],
    ],
)
def test_english_answers_that_look_foreign_get_no_notice(answers):
    assert not tokenize(answers).notices


@pytest.mark.parametrize(("n_french", "code"), [(4, "en"), (9, "fr")])
def test_a_mixture_is_read_in_the_language_of_most_texts_in_any_order(n_french, code):
    french = "Il n'y a pas assez de médecins dans notre région, et cela dure depuis {} ans"
    texts = [french.format(n) for n in range(200 * n_french)]
    texts += [f"We had to wait for the doctor for {n} hours" for n in range(200 * (10 - n_french))]
    forward, backward = tokenize(texts), tokenize(texts[::-1])
    assert (forward.language.code, forward.is_mixed) == (code, True)
    assert forward.notices == backward.notices
