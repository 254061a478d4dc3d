"""Problems to work by hand, against a person who reads the statement and uses the textbook."""

import json
import re
import shutil
import subprocess
from functools import cache
from math import dist, exp, log, log10, pi, prod, sqrt

import pytest

import emlib
from emlib.exercises.by_hand.topics import TOPICS
from emlib.views.web.output import MIME

SEEDS = range(60)
problem_for = cache(emlib.practice)
every_topic = pytest.mark.parametrize("topic", TOPICS)


def given(problem):
    """The table's rows but for its heading, and then the other facts, as the statement has them."""

    def read(text):
        numbers = [float(n) for n in re.findall(r"-?[\d.]+", text.replace("−", "-"))]
        return numbers if len(numbers) > 1 else numbers[0]

    c = problem.calculation
    rows = [[read(cell) for cell in row[1:]] for row in c.table[1:]]
    return [*rows, *(read(fact.split(" = ")[1]) for fact in c.facts)]


# Each of these fills in the boxes in order. `r` rounds a number as it is written down.


def bell(r, x, mean, variance):
    return r(r(exp(-((x - mean) ** 2) / (2 * variance))) / r(sqrt(2 * pi * variance)))


def bayes(r, weights, densities):
    products = [r(w * p) for w, p in zip(weights, densities, strict=True)]
    return [*densities, *products, sum(products), *(r(p / sum(products)) for p in products)]


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def e_step(r, weights, means, variances, x):
    return bayes(r, weights, [bell(r, x, means[k], variances[k]) for k in (0, 1)])


def e_step_2d(r, weights, means, matrices, x):
    dets, squares = [], []
    for mean, (a, b, c, d) in zip(means, matrices, strict=True):
        u, v = x[0] - mean[0], x[1] - mean[1]
        dets.append(a * d - b * c)
        squares.append(r(dot([u, v], [d * u - b * v, a * v - c * u]) / dets[-1]))
    densities = [r(r(exp(-squares[k] / 2)) / (r(2 * pi) * sqrt(dets[k]))) for k in (0, 1)]
    return [*dets, *squares, *bayes(r, weights, densities)]


def log_likelihood(r, weights, means, variances, *points):
    densities = [[bell(r, x, means[k], variances[k]) for k in (0, 1)] for x in points]
    totals = [r(dot(weights, row)) for row in densities]
    return [*densities[0], *densities[1], *totals, sum(r(log(p)) for p in totals)]


def m_step(r, x, first, second, N):
    columns = []
    for gamma in (first, second):
        mean = r(dot(gamma, x) / sum(gamma))
        squares = sum(r(g * (xn - mean) ** 2) for g, xn in zip(gamma, x, strict=True))
        columns.append([sum(gamma), r(sum(gamma) / N), mean, squares, r(squares / sum(gamma))])
    return [number for pair in zip(*columns, strict=True) for number in pair]


def covariance(r, points, gamma):
    mean = [r(dot(gamma, column) / sum(gamma)) for column in zip(*points, strict=True)]
    sums = [
        dot(gamma, [(x[i] - mean[i]) * (x[j] - mean[j]) for x in points])
        for i, j in [(0, 0), (0, 1), (1, 1)]
    ]
    return [sum(gamma), *mean, *sums, *(r(s / sum(gamma)) for s in sums)]


def kmeans(r, points, *centres):
    squares = [[(x - a) ** 2 + (y - b) ** 2 for a, b in centres] for x, y in points]
    nearest = [1 if first < second else 2 for first, second in squares]
    clusters = [[x for x, k in zip(points, nearest, strict=True) if k == own] for own in (1, 2)]
    new = [r(sum(x[i] for x in own) / len(own)) for own in clusters for i in (0, 1)]
    return [*(s for row in squares for s in row), *nearest, sum(map(min, squares)), *new]


def bound(r, q, joint):
    posterior = [r(p / sum(joint)) for p in joint]
    lower = sum(r(q[k] * r(log(joint[k] / q[k]))) for k in (0, 1))
    gap = sum(r(q[k] * r(log(q[k] / posterior[k]))) for k in (0, 1))
    return [sum(joint), *posterior, lower, gap, r(log(sum(joint)))]


def bic(r, sizes, ell, N, D):
    counts = [emlib.free_parameters(int(K), int(D)) for K in sizes]
    scores = [-2 * ell[i] + counts[i] * r(log(N)) for i in (0, 1)]
    return [*counts, *scores, 1 if scores[0] < scores[1] else 2]


def bernoulli(r, weights, means, x):
    chances = [
        prod(m**on * (1 - m) ** (1 - on) for m, on in zip(mu, x, strict=True)) for mu in means
    ]
    return bayes(r, weights, [r(p) for p in chances])


def by_hand(problem, r=float):
    return globals()[problem.topic](r, *given(problem))


@every_topic
def test_the_answers_are_the_textbooks(topic):
    problems = [problem_for(topic, seed) for seed in SEEDS]
    for problem in problems:
        assert [box.value for box in problem.calculation.boxes] == pytest.approx(by_hand(problem))
    assert len({str(problem) for problem in problems}) >= 30
    assert str(emlib.practice(topic, 3)) == str(problems[3])


@every_topic
@pytest.mark.parametrize("decimals", [2, 3, 4])
def test_rounding_on_the_way_is_not_marked_wrong(topic, decimals):
    for seed in SEEDS:
        problem = problem_for(topic, seed)
        numbers = by_hand(problem, lambda x: round(x, decimals))
        for box, number in zip(problem.calculation.boxes, numbers, strict=True):
            assert box.accepted[0] <= number <= box.accepted[1], (seed, box.label)


@every_topic
def test_each_slip_is_marked_wrong_even_when_it_is_rounded(topic):
    for seed in SEEDS:
        c = problem_for(topic, seed).calculation
        assert {name for box in c.boxes for name, _ in box.slips} == set(c.hints)
        for box in c.boxes:
            low, high = box.accepted
            assert high - low < 0.075 + abs(box.value) / 40
            assert not any(low <= round(value, 2) <= high for _, value in box.slips)


def test_a_slip_leads_where_it_would_on_paper():
    problem = problem_for("e_step", 0)
    _, means, variances, x = given(problem)
    unweighted = e_step(float, [1, 1], means, variances, x)
    assert ("no_weights", pytest.approx(unweighted[-1])) in problem.calculation.boxes[-1].slips
    problem = problem_for("m_step", 0)
    x, gamma, _, N = given(problem)
    assert ("mu_N_for_N_k", pytest.approx(dot(x, gamma) / N)) in problem.calculation.boxes[4].slips
    problem = problem_for("kmeans", 0)
    points, *centres = given(problem)
    J = sum(min(dist(x, centre) for centre in centres) for x in points)
    assert ("not_squared", pytest.approx(J)) in problem.calculation.boxes[12].slips
    problem = problem_for("bound", 0)
    q, joint = given(problem)
    lower = sum(q[k] * log10(joint[k] / q[k]) for k in (0, 1))
    assert ("log_base", pytest.approx(lower)) in problem.calculation.boxes[3].slips


@every_topic
def test_the_statement_gives_no_answer_away_and_the_solution_has_them_all(topic):
    problem = problem_for(topic, 0)
    boxes = problem.calculation.boxes
    assert str(problem).count("= ______") == problem.html().count("em-blank") == len(boxes)
    assert problem.latex().count(r"\rule[") == len(boxes)
    assert "em-blank" not in problem.html(solution=True)
    assert r"\rule" not in problem.latex(solution=True)
    lines = problem.text(solution=True).replace("−", "-").split("\n")
    answers = [float(line.split(" = ")[2]) for line in lines if line.count(" = ") == 2]
    assert answers == pytest.approx(by_hand(problem), abs=5.1e-4)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles_and_fits_the_page(tmp_path):
    parts = [
        problem_for(topic, 0).latex(solution) for topic in TOPICS for solution in (False, True)
    ]
    preamble = r"\documentclass{article}\usepackage{amsmath}\begin{document}"
    (tmp_path / "exam.tex").write_text("\n\n".join([preamble, *parts, r"\end{document}"]))
    command = ["pdflatex", "-halt-on-error", "exam.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "Overfull" not in done.stdout, done.stdout


@every_topic
def test_english_latex_is_ascii(topic):
    assert problem_for(topic, 0).latex().isascii()
    assert problem_for(topic, 0).latex(solution=True).isascii()


@every_topic
def test_japanese_has_the_same_numbers_and_no_english(topic):
    english = problem_for(topic, 0)
    emlib.set_language("ja")
    try:
        c = emlib.practice(topic).calculation
    finally:
        emlib.set_language("en")
    assert [b.value for b in c.boxes] == [b.value for b in english.calculation.boxes]
    for sentence in [c.story, *(stage.does for stage in c.stages), *c.hints.values()]:
        assert re.search("[ぁ-ん]", sentence)


def test_a_saved_lesson_keeps_the_statement_and_a_site_gets_the_variants(monkeypatch):
    problem = problem_for("bic", 2)
    monkeypatch.setenv("EMLIB_VIEWS", "still")
    assert problem._repr_mimebundle_() == {"text/html": problem.html(), "text/plain": str(problem)}
    monkeypatch.setenv("EMLIB_VIEWS", "json")
    view = json.loads(json.dumps(problem._repr_mimebundle_()[MIME], allow_nan=False))
    statements = [problem_for("bic", seed).html() for seed in range(2, 12)]
    assert [variant["statement"] for variant in view["problems"]] == statements


def test_the_numbering_is_the_books_whatever_has_been_set():
    usual = str(emlib.practice("kmeans"))
    emlib.set_numbering(1)
    try:
        assert str(emlib.practice("kmeans")) == usual and "‖x₁ − μ₁‖²" in usual
    finally:
        emlib.set_numbering(0)


def test_a_bad_topic_or_seed_is_named():
    with pytest.raises(ValueError, match="Did you mean 'e_step'"):
        emlib.practice("estep")
    for seed in (-1, 0.5, None, "1"):
        with pytest.raises(ValueError, match="seed must be a whole number"):
            emlib.practice("e_step", seed)
