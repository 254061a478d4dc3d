"""The exported page, opened from a file."""

import numpy as np
import pytest
from browsing import assert_ellipses
from mixtures import AWKWARD, awkwardly_named, collapsing, every_view
from playwright.sync_api import expect

import emlib


@pytest.fixture(params=["chromium", "firefox"])
def engine(request):
    return request.param


@pytest.fixture
def show(page, tmp_path, engine):
    requests = []
    page.on("request", lambda request: requests.append(request.url))

    def show(trace, **options):
        page.goto(emlib.save(trace, tmp_path / "em.html", **options).as_uri())
        return page.locator(".em-player")

    yield show
    own = [(tmp_path / "em.html").as_uri()] * (engine == "chromium")  # Firefox reports no files
    assert [url for url in requests if not url.startswith("data:")] == own


def test_keys_work_at_once_and_the_ellipses_follow(page, show, demo_trace):
    player = show(demo_trace)
    for key, index in [
        ("ArrowRight", 1), ("ArrowRight", 2), ("End", 88), ("ArrowLeft", 87), ("Home", 0),
    ]:  # fmt: skip
        page.keyboard.press(key)
        expect(player).to_have_attribute("data-index", str(index))
        assert_ellipses(player, demo_trace[index].params)
    page.get_by_label("Step", exact=True).fill("78")
    page.keyboard.press("Space")
    expect(player).to_have_attribute("data-index", "88", timeout=60_000)
    expect(page.locator(".em-outcome")).to_have_text("Converged after 44 iterations.")
    expect(page.locator(".em-play")).to_have_attribute("aria-label", "Play (space)")


def test_ellipses_are_right_on_unequal_axes(page, show):
    trace = emlib.fit(emlib.load_faithful(), 2)
    player = show(trace)
    page.keyboard.press("End")
    assert_ellipses(player, trace.params)


def test_E_recolours_and_M_does_not(page, show, demo_trace):
    show(demo_trace)
    pictures = []
    for index in range(4):
        page.get_by_label("Step", exact=True).fill(str(index))
        pictures.append(page.locator("canvas").evaluate("canvas => canvas.toDataURL()"))
    assert pictures[0] != pictures[1] == pictures[2] != pictures[3]


def test_linked_views_show_the_step_s_numbers(page, show, demo_trace):
    show(demo_trace)
    page.get_by_label("Step", exact=True).fill("2")
    step = demo_trace[2]
    expect(page.locator(".em-parts")).to_contain_text(f"KL gap {step.objective - step.bound:.2f}")
    expect(page.locator(".em-numbers")).to_contain_text(f"{step.params.Sigma[1, 1, 1]:.3f}")
    expect(page.locator(".em-equations [aria-current=true]")).to_contain_text("(9.25)")
    for _ in range(51):
        page.keyboard.press("ArrowDown")
    old = demo_trace[1].params
    density = emlib.gaussian(step.data.X[[50]], old.mu[1], old.Sigma[1])[0]
    cells = page.locator(".em-working tr").nth(2).locator("td").all_inner_texts()
    wanted = [1 / 3, density, density / 3, step.gamma[50, 1]]
    np.testing.assert_allclose(list(map(float, cells)), wanted, rtol=0.006)


@pytest.mark.parametrize(
    ("engine", "size"),
    [("chromium", size) for size in [(1280, 720), (1920, 1080), (1024, 768), (400, 800)]]
    + [("firefox", (1280, 720))],
)
def test_every_kind_of_run_fits_the_screen(page, show, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    runs = every_view()
    player = show(runs, title="All of them")
    for name, trace in runs.items():
        page.get_by_role("button", name=name, exact=True).click()
        page.keyboard.press("End")
        page.keyboard.press("ArrowDown")
        expect(player).to_have_attribute("data-index", str(len(trace) - 1))
        wide, tall = player.evaluate("e => [e.scrollWidth, e.scrollHeight]")
        assert wide <= size[0] and (tall <= size[1] or size[0] == 400), name
        assert page.locator(".em-chart").evaluate("e => e.scrollWidth <= e.clientWidth"), name


@pytest.mark.parametrize(("scale", "offset"), [(1e12, 0), (1e-9, 0), (1, 1e9)])
def test_axes_are_legible_whatever_the_scale_and_names(page, show, scale, offset):
    iris, _ = emlib.iris_demo()
    data = emlib.Dataset(iris.X * scale + offset, ("a long name " * 9, "がく片の長さ" * 9))
    show(emlib.fit(data, 1))
    for width in (400, 768, 1280):
        page.set_viewport_size({"width": width, "height": 1000})
        page.evaluate("new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)))")
        stage = page.locator(".em-stage").bounding_box()
        assert stage["height"] < 1.5 * stage["width"]
        texts = page.locator(".em-stage .em-axes text")
        boxes = texts.evaluate_all("all => all.map((e) => e.getBoundingClientRect().toJSON())")
        assert len(boxes) >= 4
        for box in boxes:
            for at, size in (("x", "width"), ("y", "height")):
                assert stage[at] - 1 <= box[at] <= stage[at] + stage[size] + 1 - box[size]
    labels = page.locator(".em-axes text:not([class])").all_text_contents()
    assert max(map(len, labels)) <= len("1000000000.5")  # no rows of zeros, no rounding error


@pytest.mark.parametrize("columns", [[0, 1], [0]])
def test_borders_stay_true_during_a_glide(page, show, columns):
    X = emlib.iris_demo()[0].X[:, columns]
    page.clock.install(time=0)
    show(emlib.kmeans.run(X, emlib.kmeans.Centres(X[[0, 1, 50, 54, 100]] + 0.01)))
    page.clock.pause_at(100)
    page.get_by_label("Step", exact=True).fill("1")
    page.keyboard.press("ArrowRight")
    page.clock.run_for(220)
    centres, ends = page.locator(".em-player").evaluate("""root => [
      [...root.querySelectorAll(".em-badge")].map((e) => e.transform.baseVal[0].matrix)
        .map(({ e, f }) => [e, f]),
      [...root.querySelectorAll(".em-border")]
        .flatMap((e) => [0, e.getTotalLength()].map((at) => e.getPointAtLength(at)))
        .map(({ x, y }) => [x, y]),
    ]""")
    distances = np.sort(np.linalg.norm(np.array(ends)[:, None] - centres, axis=2))
    assert len(ends) >= 8
    np.testing.assert_allclose(distances[:, 0], distances[:, 1], atol=0.1)


def test_a_collapse_is_shown_where_it_happens(page, show):
    show(collapsing())
    expect(page.locator(".em-alarm")).to_be_hidden()
    page.keyboard.press("End")
    expect(page.locator(".em-alarm")).to_contain_text("29 points tied at petal_width = 0.2")
    expect(page.locator(".em-culprit")).to_have_count(29)


@pytest.mark.parametrize("name", ["collapse", "missing", "hmm"])
def test_the_last_message_leaves_the_tables_whole(page, show, name):
    page.set_viewport_size({"width": 1280, "height": 720})
    show({name: every_view()[name]}, title="A title")
    expect(page.locator(".em-gauge")).to_be_visible()
    page.keyboard.press("End")
    expect(page.locator(".em-side")).to_contain_text("Stopped")
    for box in page.locator(".em-numbers, .em-beside, .em-alarm, .em-outcome").all():
        assert box.evaluate("box => box.scrollHeight <= box.clientHeight + 1")


def test_the_true_labels_can_be_switched_on(page, show, demo_trace):
    show({"iris": demo_trace, "geyser": emlib.fit(emlib.load_faithful(), 1)})
    picture = page.locator("canvas").evaluate("canvas => canvas.toDataURL()")
    expect(page.locator(".em-legend span")).to_have_count(0)
    page.get_by_label("true labels").check()
    expect(page.locator(".em-legend span")).to_have_text(["setosa", "versicolor", "virginica"])
    assert page.locator("canvas").evaluate("canvas => canvas.toDataURL()") != picture
    page.keyboard.press("2")
    expect(page.get_by_label("true labels")).to_be_hidden()


def test_switching_runs_keeps_the_place(page, show, demo_trace):
    iris, start = emlib.iris_demo()
    runs = {n: emlib.run(iris, start, max_iter=n) for n in (5, 1, 7)}
    player = show(runs)
    page.get_by_label("Step", exact=True).fill("5")
    for key, index in [("3", 5), ("2", 2), ("1", 5), ("End", 10), ("3", 14), ("Home", 0), ("1", 0)]:
        page.keyboard.press(key)
        expect(player).to_have_attribute("data-index", str(index))


def test_a_long_title_wraps(page, show, demo_trace):
    page.set_viewport_size({"width": 500, "height": 800})
    player = show({"a long name " * 9: demo_trace}, title="A title " * 20 + "x" * 90)
    assert page.locator("h1").bounding_box()["height"] > 60
    assert player.evaluate("e => e.scrollWidth") <= 500


@pytest.mark.parametrize("engine", ["chromium"])  # Firefox cannot be told to pretend this
@pytest.mark.parametrize(("scheme", "paper"), [("light", "255, 255, 255"), ("dark", "20, 22, 26")])
def test_it_follows_the_system_s_theme(page, show, demo_trace, scheme, paper):
    page.emulate_media(color_scheme=scheme)
    expect(show(demo_trace)).to_have_css("background-color", f"rgb({paper})")


def test_names_stay_text(page, show):
    show({AWKWARD[0]: awkwardly_named()}, title=AWKWARD[0] + "<!--")
    assert page.title() == page.locator("h1").text_content() == AWKWARD[0] + "<!--"
    assert page.locator(".em-banner button").text_content() == AWKWARD[0]
    assert tuple(page.locator(".em-stage .em-axis-title").all_text_contents()) == AWKWARD


@pytest.mark.parametrize("engine", ["chromium"])  # Firefox cannot be told to pretend this
@pytest.mark.parametrize(("motion", "glides"), [("no-preference", True), ("reduce", False)])
def test_an_M_step_glides_unless_motion_is_reduced(page, show, demo_trace, motion, glides):
    page.emulate_media(reduced_motion=motion)
    page.clock.install(time=0)
    show(demo_trace)
    page.clock.pause_at(100)
    page.get_by_label("Step", exact=True).fill("1")
    page.keyboard.press("ArrowRight")
    places = set()
    for _ in range(8):
        page.clock.run_for(80)
        places.add(page.locator(".em-badge").first.get_attribute("transform"))
    assert (len(places) > 3) if glides else (len(places) == 1)


def test_a_handful_of_points_are_pies_cut_by_their_responsibilities(page, show):
    trace = emlib.run([1, 4, 9], emlib.GMM([0.5, 0.5], [2, 6], [4, 4]), max_iter=1)
    show(trace)
    page.get_by_label("Step", exact=True).fill("1")
    blue, inked = page.locator("canvas").evaluate("""canvas => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const solid = [...Array(data.length / 4).keys()].filter((i) => data[4 * i + 3] > 250);
      return [solid.filter((i) => data[4 * i + 2] > data[4 * i]).length, solid.length];
    }""")
    assert blue / inked == pytest.approx(trace[1].gamma[:, 0].mean(), abs=0.03)


def test_a_page_can_number_from_one(page, show, demo_trace):
    emlib.set_numbering(1)
    try:
        show(demo_trace)
    finally:
        emlib.set_numbering(0)
    expect(page.locator(".em-badge")).to_have_text(["1", "2", "3"])


def test_saved_bounds_step_with_no_python(page, show):
    show(emlib.tangents([1, 2, 3, 4, 7, 9], emlib.GMM([0.5, 0.5], [4, 6], [4, 4])), title="<b>")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".em-caption")).to_contain_text("E step 1")
    expect(page.locator("h1")).to_have_text("<b>")
    expect(page.locator(".em-pie")).to_have_count(12)
    page.locator(".em-climb").click()
    expect(page.locator(".em-restart")).to_have_count(0)
    expect(page.locator(".em-caption")).to_contain_text("E step 1")
