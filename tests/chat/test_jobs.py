"""A language model drafts, checks and names. Whatever it replies, the user's work stays."""

import pickle
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orangecontrib.textclustering import DataNotice, InputError, cluster_documents, load_clusters
from orangecontrib.textclustering.base.progress import silent
from orangecontrib.textclustering.chat.coding import coding_task, texts_per_prompt
from orangecontrib.textclustering.chat.conversation import USUAL_CONTEXT, Conversation
from orangecontrib.textclustering.chat.examples import Examples
from orangecontrib.textclustering.chat.naming import name_groups
from orangecontrib.textclustering.chat.server import count_tokens
from orangecontrib.textclustering.clusters.assisting import disagreements
from tests.chat.stand_ins import THEMES, Model, as_reply, parts_of
from tests.samples import LABELS, TEXTS, groups, posts, true_groups

JOBS = ["drafted_by", "checked_by", "named_by"]


@pytest.fixture(scope="module")
def found():
    return cluster_documents(TEXTS, 3)


@pytest.fixture(scope="module")
def long_texts():
    return cluster_documents(posts(each=100)[0], 40)


def saved_bytes(result, folder):
    result.save(folder / "a.clusters")
    with zipfile.ZipFile(folder / "a.clusters") as file:
        return b"".join(map(file.read, file.namelist())).lower()


def test_a_draft_becomes_known_clusters_that_need_no_model(tmp_path):
    model = Model()
    drafted = cluster_documents(TEXTS, 2, meaning=True).drafted_by(model, 3, about="hobbies")
    assert (drafted.names, len(model.prompts)) == (list(THEMES), 1)
    assert groups(drafted.memberships) == true_groups()
    assert drafted.cluster("Home baking").definition.keywords == tuple(THEMES["Home baking"])
    assert b"hobbies" not in saved_bytes(drafted, tmp_path)
    loaded = load_clusters(tmp_path / "a.clusters")
    assert np.array_equal(loaded.predict(TEXTS), drafted.memberships)
    assert loaded.on(TEXTS).drafted_by(Model()).names == list(THEMES)


def test_the_users_clusters_and_decisions_outlast_a_draft(found):
    ball, cake, _ = (found.ids[found.strongest[row]] for row in (0, 10, 20))
    mine = found.rename(ball, "Mine").check({15: [cake], 25: []})
    model = Model()
    drafted = mine.drafted_by(model, 5)
    assert set(drafted.names) == {"Mine", found.cluster(cake).name, *THEMES}
    assert "exactly 3 themes" in model.prompts[0]
    assert np.array_equal(drafted.members("Mine"), mine.members("Mine"))
    assert drafted.memberships[[15, 25]].sum(axis=1).tolist() == [1, 0]


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize("context", [2000, 4096, 32_000])
def test_prompts_leave_room_for_their_replies(long_texts, job, context):
    sizes = []

    def ask(prompt):
        item = {"themes": [1], "takes": [1], "summary": "It is about this and that."}
        count = 40 if "codebook for" in prompt else len(parts_of(prompt)[1])
        sizes.append(count_tokens(prompt))
        return as_reply(prompt, [item | {"name": f"T{len(sizes)}x{n}"} for n in range(count)])

    getattr(long_texts, job)(ask, context=context)
    assert max(sizes) < 0.9 * context
    assert context < 32_000 or len(sizes) == (2 if job == "checked_by" else 1)


def test_the_most_clusters_take_one_prompt_to_name_and_two_to_check():
    group = Examples(0.01, "some phrase, " * 8, ["Ein längerer Satz. " * 20] * 10)
    model = Model()
    conversation = Conversation(
        lambda p: model.prompts.append(p) or as_reply(p, [{"name": "A"}]), USUAL_CONTEXT
    )
    name_groups(conversation, [group] * 60, "", "German", [], silent)
    assert len(model.prompts) == 1
    task = coding_task(conversation, [("名", "長" * 300)] * 60)
    assert texts_per_prompt(conversation, task, ["長" * 2000]) == 100


def test_a_draft_in_pieces_shows_every_cluster_and_merges_what_is_proposed(long_texts):
    model = Model()
    drafted = long_texts.drafted_by(model, 3, context=4096)
    assert len(model.prompts) > 3
    assert all(name in "".join(model.prompts) for name in long_texts.names)
    assert drafted.names == list(THEMES)


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize(
    "ask",
    [
        lambda _: "Sorry, I cannot help.",
        lambda _: None,
        lambda prompt: prompt,
        lambda _: "{" * 500_000,
        lambda _: 1 / 0,
        lambda prompt: Model()(prompt).replace(parts_of(prompt)[0], "k000"),
        lambda prompt: f"<think>{Model()(prompt)}",
    ],
)
def test_no_usable_reply_is_an_error(found, job, ask):
    with pytest.raises(InputError, match="No usable reply"):
        getattr(found, job)(ask)


@pytest.mark.parametrize("job", JOBS)
def test_prose_and_fences_are_passed_over_and_a_cut_reply_says_what_is_missing(found, job):
    arguments = {"drafted_by": [3], "checked_by": [3], "named_by": []}[job]
    wrapped = getattr(found, job)(
        lambda p: f"Sure {{x}}!\n```json\n[{Model()(p)}]\n```", *arguments
    )
    assert wrapped.names == getattr(found, job)(Model(), *arguments).names
    with pytest.warns(DataNotice, match="2 of the 3"):
        getattr(found, job)(lambda prompt: Model()(prompt)[:-3], *arguments)


VALUES = st.recursive(st.none() | st.integers(-1, 5) | st.text(max_size=9), st.lists, max_leaves=4)
FIELDS = st.sampled_from("name description keywords themes summary takes".split())


@pytest.mark.filterwarnings("ignore")
@settings(max_examples=40)
@given(st.sampled_from(JOBS), st.lists(st.dictionaries(FIELDS, VALUES), max_size=5))
def test_any_reply_gives_a_result_or_an_input_error(found, job, items):
    mine = found.rename(0, "Mine").add([29], "Mine")
    try:
        result = getattr(mine, job)(lambda prompt: as_reply(prompt, items))
    except InputError:
        return
    assert result.members("Mine")[29]
    assert len(set(result.names)) == len(result.names)
    assert all(result.names)


def wrong(prompt):
    return as_reply(prompt, [{"themes": [1]}] * len(parts_of(prompt)[1]))


def test_checks_teach_and_can_all_be_removed():
    texts, labels = posts(each=100)
    truth = labels[:, None] == np.arange(3)
    start = cluster_documents(texts, 3, known=dict.fromkeys(["hockey", "space", "Mideast"], ()))
    label_of = {"".join(filter(str.isalpha, t))[:40]: n for t, n in zip(texts, labels, strict=True)}

    def ask(prompt):
        starts = ("".join(filter(str.isalpha, line["text"]))[:40] for line in parts_of(prompt)[1])
        return as_reply(prompt, [{"themes": [int(label_of.get(each, 0)) + 1]} for each in starts])

    checked = start.checked_by(ask, 100)
    before, after = ((each.memberships == truth).all(axis=1).mean() for each in (start, checked))
    assert after > before + 0.45
    assert not checked.decided().any()
    assert "status" not in checked.shares()
    assert np.array_equal(checked.without_model_checks().memberships, start.memberships)


def test_a_person_overrules_the_model_before_and_after(found):
    last = found.ids[2]
    checked = found.check({0: [last]}).checked_by(wrong, 30).check({1: [last]})
    assert checked.memberships[:2].tolist() == [[False, False, True]] * 2
    assert checked.memberships[2:, 0].all()
    assert checked.without_model_checks().memberships[:2, 2].all()


def test_removing_the_checks_never_takes_away_what_a_person_has_taught(found):
    checked = found.check({0: [found.ids[2]]}).checked_by(wrong, 10)
    for result in (checked.locked(), checked.on(TEXTS[1:])):
        with pytest.raises(InputError, match="would be lost"):
            result.without_model_checks()


def test_a_document_is_checked_again_only_for_new_clusters(found):
    checked = found.rename(0, "Mine").checked_by(wrong, 30)
    with pytest.raises(InputError, match="checked already"):
        checked.checked_by(wrong)
    model = Model()
    checked.drafted_by(Model()).checked_by(model)
    assert len(parts_of(model.prompts[0])[1]) == 30


def test_a_reply_codes_only_its_own_batch(found):
    asked = []

    def ask(prompt):
        asked.extend(TEXTS.index(line["text"]) for line in parts_of(prompt)[1])
        return as_reply(prompt, [{"themes": []}] * 30)

    checked = found.locked().checked_by(ask, 4)
    assert np.flatnonzero(checked.strongest < 0).tolist() == sorted(asked)
    assert disagreements(checked.placement).tolist() == sorted(asked)


@pytest.mark.parametrize("job", JOBS)
def test_contact_details_are_masked_in_every_prompt(job):
    texts = [f"{text} Ring 020 7946 0123 or ann@example.org" for text in TEXTS]
    model = Model()
    getattr(cluster_documents(texts, 3, passages=False), job)(model)
    assert "[number]" in model.prompts[0]
    assert not any(each in "".join(model.prompts) for each in ("7946", "example.org"))


def test_names_change_no_membership_and_typed_ones_stay(found):
    mine = found.rename(found.ids[found.strongest[0]], "Mine")
    named = mine.named_by(Model())
    assert set(named.names) == {"Mine", "Home baking", "Space travel"}
    assert np.array_equal(named.memberships, found.memberships)
    assert named.summaries == [Model().summary] * 3
    assert found.summaries == [""] * 3
    assert named.merge(named.ids[:2]).summaries == ["", Model().summary]
    same = found.named_by(lambda prompt: as_reply(prompt, [{"name": "Same"}] * 3))
    assert len(set(same.names)) == 3


def test_a_summary_has_no_figure_and_only_real_quotations_which_are_not_stored(found, tmp_path):
    words = " ".join(TEXTS[10].split()[:4])
    model = Model(
        f'Some say "{words}". About 40% agree. Half of them bake. One wrote “made up words”. '
        f"It is popular. {TEXTS[11]} {TEXTS[12]}"
    )
    named = found.named_by(model)
    summary = named.summaries[named.names.index("Home baking")]
    assert summary.startswith(f"Some say “{words}”. It is popular.")
    assert named.summaries[named.names.index("Space travel")].startswith("It is popular.")
    assert words.lower().encode() not in saved_bytes(named, tmp_path)
    assert words.encode() not in pickle.dumps(named)
    loaded = load_clusters(tmp_path / "a.clusters")
    assert loaded.on(TEXTS).summaries == named.summaries
    assert "“…”" in "".join(loaded.summaries)


@pytest.mark.parametrize("job", ["drafted_by", "named_by"])
def test_a_models_words_give_no_person_away(tmp_path, job):
    texts = [*TEXTS * 4, "Rude nurse Okafor shouted", "Nurse Okafor was rude to us"]
    result = cluster_documents(texts, 4, known={"Nursing": ["nurse"]})
    item = {
        "name": "Nurse Okafor",
        "description": "Okafor is rude.",
        "keywords": ["okafor", "cake"],
        "summary": "They blame Okafor. They are unhappy.",
    }
    helped = getattr(result, job)(lambda prompt: as_reply(prompt, [item] * 4))
    assert b"okafor" not in saved_bytes(helped, tmp_path)
    assert all(helped.names)


def test_a_draft_has_no_name_with_a_banned_word():
    drafted = cluster_documents(TEXTS, 3, banned_words=["baking"]).drafted_by(Model(), 3)
    assert groups(drafted.memberships) == true_groups()
    assert "baking" not in " ".join(drafted.names).lower()


def test_checks_from_before_a_draft_are_no_truth_about_its_clusters(found):
    drafted = found.check({row: [] for row in range(20, 26)}).drafted_by(Model())
    for result in (drafted, drafted.drafted_by(Model())):
        assert result.names == list(THEMES)
        assert result.decided()[20:26].all()
        assert not result.memberships[20:26].any()
    answers = {row: [list(THEMES)[LABELS[row]]] for row in drafted.to_measure(30)}
    space = drafted.check(answers, measure=True).shares().loc["Space travel"]
    assert space.corrected == pytest.approx(1 / 3)


def test_with_no_overlap_the_model_gives_a_document_one_cluster():
    def ask(prompt):
        return as_reply(prompt, [{"themes": [2, 1]} for _ in parts_of(prompt)[1]])

    checked = cluster_documents(TEXTS, 3, overlap=0).checked_by(ask, 10)
    assert checked.memberships.sum(axis=1).max() == 1
    overruled = checked.add(range(30), checked.ids[2])
    assert overruled.sizes.tolist() == [0, 0, 30]


def test_precision_is_withdrawn_if_the_model_has_mended_all_but_the_sample():
    texts = [f"{text} Note {number}." for number in range(5) for text in TEXTS]
    wide = cluster_documents(texts, 1, known={"Football": []}).with_rule("Football", "the").locked()

    def measured(result):
        answers = {row: ["Football"] if row % 30 < 10 else [] for row in result.to_measure(50)}
        return result.check(answers, measure=True)

    before = measured(wide).shares().loc["Football"]
    after = measured(wide).checked_by(Model()).shares().loc["Football"]
    assert before.precision < 0.5
    assert np.isnan(after.precision)
    assert (after.low, after.high) == (before.low, before.high)
    assert measured(wide.checked_by(Model())).shares().precision["Football"] > 0.9


def test_a_summary_has_no_name_from_an_earlier_prompt_and_no_figure_in_words():
    result = cluster_documents([*TEXTS * 4, "Rude nurse Okafor shouted"], 3).move([120], [])
    model = Model("Okafor is blamed. Seventy people agree. It is popular.")
    assert set(result.named_by(model).summaries) == {"It is popular."}
    assert "Okafor" not in "".join(model.prompts)


def test_a_second_draft_forgets_the_jobs_that_leave_no_trace(found):
    def jobs(result):
        return [job for job, _ in result.placement.model.helpers]

    first = found.drafted_by(Model()).checked_by(Model(), 10).named_by(Model())
    assert jobs(first.drafted_by(Model())) == ["drafted"]
    kept = first.rename(first.ids[0], "Mine").drafted_by(Model())
    assert jobs(kept) == ["drafted", "checked", "named"]


@pytest.mark.parametrize(
    "sentence",
    [
        "People call it “helpful”.",
        "One wrote »made up words«.",
        "One wrote ”made up words”.",
        "One in three agrees.",
        "Fifteen people agree.",
    ],
)
def test_a_part_of_a_word_is_no_quotation_and_a_ratio_is_a_figure(sentence):
    result = cluster_documents([f"{text} So unhelpful." for text in TEXTS], 3, passages=False)
    assert set(result.named_by(Model(f"It is popular. {sentence}")).summaries) == {"It is popular."}


@pytest.mark.parametrize("job", ["drafted_by", "named_by"])
@pytest.mark.parametrize("name", ["Cake (40%)", "“Best cake ever”"])
def test_a_name_has_no_share_and_no_quotation(found, job, name):
    item = {"name": name, "keywords": ["cake"], "summary": "It is popular."}
    assert name not in getattr(found, job)(lambda prompt: as_reply(prompt, [item] * 3)).names


def test_an_unusable_summary_is_announced_and_takes_no_good_one_away(found):
    named = found.named_by(Model())
    with pytest.warns(DataNotice, match="no usable summary for 3 of the 3"):
        assert named.named_by(Model("About 40% agree.")).summaries == named.summaries


def test_a_number_that_is_divided_between_passages_is_masked():
    texts = [
        f"{a} Ring me on 07700\n\n900456 and {b}" for a, b in zip(TEXTS, TEXTS[::-1], strict=True)
    ]
    model = Model()
    cluster_documents(texts, 3).named_by(model)
    assert not any(part in model.prompts[0] for part in ("07700", "900456"))
