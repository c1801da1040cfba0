import os
import pickle
import subprocess
import sys
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from orangecontrib.textclustering import DataNotice, InputError, cluster_documents
from tests.samples import BAKING, BOTH, FOOTBALL, NAMES, TEXTS, groups, leads, posts, true_groups

LANGUAGE_SAMPLES = {
    "fr": (
        "Le prix de l'énergie {}.|Nous payons le prix de l’énergie {}.|hiver,été,soir,matin",
        "Les transports en commun {}.|Je prends les transports en commun {}.|ville,gare,bus,métro",
    ),
    "de": (
        "Die Straße ist für {} gesperrt.|Auf der Straße stehen {}.|Autos,Busse,Räder,Laster",
        "Der Kuchen wird mit {} gebacken.|Wir essen den Kuchen mit {}.|Sahne,Zucker,Obst,Zimt",
    ),
    "zh": (
        "{}喜欢足球比赛。|足球比赛让{}激动。|学生,球迷,教练,孩子",
        "巧克力蛋糕需要{}。|用{}做巧克力蛋糕。|面粉,鸡蛋,黄油,牛奶",
    ),
    "ja": (
        "{}はサッカーが好きです。|サッカーの試合で{}が走る。|学生,選手,監督,子供",
        "ケーキには{}が必要です。|{}でケーキを作る。|砂糖,牛乳,果物,小麦",
    ),
    "hi": (
        "{} को क्रिकेट पसंद है।|क्रिकेट में {} जीते।|छात्र,खिलाड़ी,दर्शक,बच्चे",
        "मिठाई में {} चाहिए।|{} से मिठाई बनती है।|चीनी,दूध,घी,आटा",
    ),
    "ar": (
        "يحب {} كرة القدم.|كرة القدم تجمع {}.|الطلاب,اللاعبون,الأطفال,المدربون",
        "تحتاج الكعكة إلى {}.|نصنع الكعكة من {}.|السكر,الحليب,الطحين,الزبدة",
    ),
}
EXPECTED_NAMES = {
    "fr": ("énergie", "transports en commun"),
    "de": ("Straße", "Kuchen"),
    "zh": ("足球", "蛋糕"),
    "ja": ("サッカー", "ケーキ"),
    "hi": ("क्रिकेट", "मिठाई"),
    "ar": ("كرة القدم", "الكعكة"),
}


def test_the_default_finds_and_names_the_subjects():
    result = cluster_documents(TEXTS)
    assert groups(result.memberships) == true_groups()
    assert leads(result.names) == NAMES
    assert np.array_equal(result.strongest, result.strengths.argmax(axis=1))


@pytest.mark.parametrize("n_clusters", [2, "auto"])
def test_a_text_on_two_subjects_is_in_both_clusters(n_clusters):
    result = cluster_documents([*FOOTBALL, *BAKING, BOTH], n_clusters)
    assert result.memberships.sum(axis=1).tolist() == [1] * 20 + [2]


@pytest.mark.xfail(reason="the posts on the Middle East make three clusters", strict=True)
def test_real_posts_make_about_as_many_clusters_as_they_have_groups():
    texts, labels = posts()
    result = cluster_documents(texts)
    assert 2 <= len(result.names) <= 4
    assert sum(np.bincount(labels[own]).max() for own in result.memberships.T) > 0.9 * len(texts)


def test_real_posts_fall_into_their_groups():
    texts, labels = posts()
    result = cluster_documents(texts)
    assert 3 <= len(result.names) <= 5
    assert sum(np.bincount(labels[own]).max() for own in result.memberships.T) > 0.85 * len(texts)
    assert result.clusters_per_document < 1.25


@pytest.mark.parametrize("language", LANGUAGE_SAMPLES)
def test_other_languages_and_scripts(language):
    texts = [
        pattern.format(word)
        for *patterns, words in (subject.split("|") for subject in LANGUAGE_SAMPLES[language])
        for pattern in patterns
        for word in words.split(",")
    ]
    result = cluster_documents(texts, 2, language)
    assert groups(result.memberships) == true_groups(np.repeat([0, 1], 8))
    for row, expected in zip((0, 8), EXPECTED_NAMES[language], strict=True):
        assert expected.lower() in result.names[result.strongest[row]].lower()
        assert len(result.names[result.strongest[row]]) < 25


def test_the_order_of_the_texts_does_not_matter():
    texts = posts()[0]
    order = np.random.default_rng(0).permutation(len(texts))
    first, second = cluster_documents(texts, 7), cluster_documents([texts[i] for i in order], 7)
    assert first.names == second.names
    assert np.array_equal(first.memberships[order], second.memberships)
    assert np.array_equal(first.strengths[order], second.strengths)


def test_hash_seed_and_thread_count_do_not_matter(tmp_path):
    (tmp_path / "texts").write_bytes(pickle.dumps(posts(each=250)[0]))
    script = (
        "import hashlib, pickle, sys; from orangecontrib.textclustering import *;"
        "r = cluster_documents(pickle.load(open(sys.argv[1], 'rb')), 9);"
        "assert not {'Orange', 'AnyQt', 'PyQt5', 'PyQt6'} & set(sys.modules);"
        "print(ascii(r.names), hashlib.md5(r.strengths * r.memberships).digest())"
    )
    variables = "PYTHONHASHSEED", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script, tmp_path / "texts"],
            env=os.environ | dict.fromkeys(variables, number),
        )
        for number in "12"
    )
    assert first == second


@pytest.mark.parametrize(
    "change",
    [
        str.upper,
        lambda text: unicodedata.normalize("NFD", text),
        lambda t: t.replace(" ", "\u00a0"),
    ],
)
def test_how_texts_are_typed_does_not_matter(change):
    texts = [text.replace("cake", "gâteau") for text in TEXTS]
    typed = cluster_documents([change(text) for text in texts])
    assert np.array_equal(typed.strengths, cluster_documents(texts).strengths)
    assert "chocolate gâteau" in leads(name.lower() for name in typed.names)


def test_copies_of_a_text_are_treated_alike():
    result = cluster_documents(TEXTS + [BOTH] * 10, 3)
    assert len(np.unique(np.hstack([result.memberships, result.strengths])[30:], axis=0)) == 1


def test_predict_repeats_the_fit_in_any_batch_and_after_pickling():
    texts = posts()[0]
    result = pickle.loads(pickle.dumps(cluster_documents(texts, 5)))
    assert np.array_equal(result.predict(texts), result.memberships)
    singly = np.vstack([result.predict([text]) for text in texts[::9]])
    assert np.array_equal(singly, result.memberships[::9])
    assert result.predict([]).shape == (0, 5)


def test_new_texts_go_to_the_named_clusters_or_to_none():
    result = cluster_documents(TEXTS)
    placed = result.place(["A rocket in orbit", "zebras juggle xylophones", ""])
    assert result.names[placed.strongest[0]].startswith("Space station")
    assert not placed.memberships[1:].any()
    assert not placed.strengths[1:].any()


def test_a_document_that_barely_belongs_fits_nowhere():
    texts = posts()[0]
    result = cluster_documents([*texts, "my grandmother knits woolen socks on sunday"], 3)
    assert result.fits_nowhere()[-1]
    assert result.fits_nowhere().mean() < 0.15


@pytest.mark.xfail(reason="13% of the posts fit nowhere", strict=True)
def test_nine_posts_in_ten_fit_their_clusters():
    assert cluster_documents(posts()[0], 3).fits_nowhere().mean() < 0.1


def test_empty_texts_keep_their_rows_and_are_counted():
    with pytest.warns(DataNotice, match="5 documents are in no cluster"):
        result = cluster_documents(["", None, float("nan"), "?", "of the", *TEXTS])
    assert not result.memberships[:5].any()
    assert groups(result.memberships[5:]) == true_groups()


def test_banned_words_leave_the_memberships_alone():
    banned = cluster_documents(TEXTS, banned_words=["cake"])
    assert np.array_equal(banned.memberships, cluster_documents(TEXTS).memberships)
    assert "cake" not in " ".join(banned.names)


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        ([], "no documents"),
        (["the of", "and"], "stop words"),
        (["same words"] * 20, "same words"),
        ("one text", "list of texts"),
        ([b"bytes"], "Decode"),
        (["a"] * 2_000_001, "limit"),
    ],
)
def test_useless_input_gets_a_message_that_names_the_cause(texts, cause):
    with pytest.raises(InputError, match=cause):
        cluster_documents(texts)


@given(
    st.lists(st.sampled_from([*TEXTS[::4], "", "cake", "cake"]) | st.text(max_size=20), max_size=7),
    st.sampled_from(["auto", 1, 2, 9]),
)
def test_a_few_texts_give_valid_clusters_or_a_plain_message(texts, n_clusters):
    try:
        result = cluster_documents(texts, n_clusters)
    except InputError:
        return
    assert result.memberships.shape == result.strengths.shape == (len(texts), len(result.names))
    assert result.memberships.any(axis=0).all()
    assert np.isfinite(result.strengths).all()
    assert len(set(result.names)) == len(result.names)


@pytest.mark.parametrize(
    "giant",
    ["spam " * 100_000, " ".join(f"w{n % 9000}x" for n in range(10**5))],
    ids=["one word", "no stops"],
)
def test_short_texts_keep_their_groups_beside_a_giant(giant):
    assert groups(cluster_documents([*TEXTS, giant], 3).memberships[:30]) == true_groups()


def test_progress_can_cancel_every_stage():
    seen = []
    cluster_documents([f"{text}  " for text in TEXTS], progress=seen.append)  # not yet tokenised
    assert 0 <= min(seen) < 0.3 < 0.9 < max(seen) <= 1

    def cancel(done):
        if done > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cluster_documents(TEXTS, progress=cancel)


@pytest.mark.parametrize("sizes", [(8, 7, 5, 4), (30, 3, 3)])
def test_answers_with_no_word_in_common_are_never_one_cluster(sizes):
    answers = np.repeat(["price", "quality", "delivery", "staff"][: len(sizes)], sizes).tolist()
    assert cluster_documents(answers).sizes.tolist() == list(sizes)


def test_a_dozen_texts_can_have_three_subjects():
    rows = [0, 1, 3, 7, 10, 12, 14, 16, 20, 21, 24, 27]
    assert leads(cluster_documents([TEXTS[row] for row in rows]).names) == NAMES
