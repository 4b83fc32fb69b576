"""The whole way: write, hand out, answer as two students, submit, mark."""

import csv
import io
import json
import re
import zipfile
from fractions import Fraction

import pytest
from playwright.sync_api import expect

from mcpe_engine.teaching.assignment import parse_assignment
from mcpe_engine.teaching.handing_out import handout_link
from tests.browser.serving import Server, settle
from tests.teaching.classes import MATHS, TEXT, handed_in

SECRET = "ZEBRA: no episode ever ends"
GRADEBOOK = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Week 3 (77)\n"
    "    Points Possible,,,,,6.00\n"
    '"Student, One",501,s001,u1,RL,\n"Student, Two",502,s002,u2,RL,\n"Student, Three",503,s003,u3,RL,\n'
)


def enter(page, label, text, within=None):
    field = (within or page).get_by_label(label, exact=True)
    expect(field).to_have_count(1)
    field.fill(text)
    field.blur()


def kept(page, text):
    page.wait_for_function(
        "text => Object.values(localStorage).some((kept) => kept.includes(text))", arg=text
    )


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def upload(page, label, name, content):
    uploader = page.get_by_test_id("stFileUploader").filter(has_text=label)
    uploader.locator("input").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def add_question(page, kind, listed):
    settle(page)
    page.get_by_role("button", name="Add a question").click()
    page.get_by_role("menuitem", name=kind).click()
    expect(page.get_by_role("button", name=listed)).to_be_visible()
    settle(page)


def write_assignment(page, server):
    """1: generated first-visit MC. 2: on own episodes, 3 points. 3: written, 2 points."""
    page.goto(f"{server}/teach")
    settle(page)
    page.get_by_role("button", name="Open or save").click()
    page.get_by_role("button", name="A new assignment").click()
    expect(page.get_by_role("heading", name="Homework")).to_be_visible()
    enter(page, "Title", "Week 3")
    expect(page.get_by_role("heading", name="Week 3")).to_be_visible()
    add_question(page, "On my own episodes", "2. First-visit MC, own episodes")
    enter(page, "Episodes, one on each line", "A,1,B,2,A,4")
    enter(page, "Points", "3")
    expect(page.get_by_role("button", name="own episodes (3)")).to_be_visible()
    add_question(page, "Written answer", "3. Written answer")
    enter(page, "Question", "Why can MC not evaluate a continuing task?")
    enter(page, "Solution, shown only in feedback", SECRET)
    enter(page, "Points", "2")
    kept(page, '"points":2')
    page.reload()
    expect(page.get_by_text("Questions (6 points)")).to_be_visible()


def question(page, number):
    return page.locator(f".st-key-assignment-question-{number}")


def first_visit_table(text):
    """Worked out from what the page says, without the engine."""
    gamma = Fraction(re.search(r"γ = (\d+(?:[./]\d+)?)", text)[1])
    returns = {}
    for line in re.findall(r"Episode \d+:\s+(.*), terminal", text.replace("−", "-")):
        items, first, total = line.split(", "), {}, 0
        for state, reward in reversed(list(zip(items[::2], items[1::2], strict=True))):
            first[state] = total = Fraction(reward) + gamma * total
        for state, value in first.items():
            returns.setdefault(state, []).append(value)
    cells = {}
    for state, values in returns.items():
        cells |= {
            f"N({state})": len(values),
            f"G({state})": sum(values),
            f"V({state})": sum(values) / len(values),
        }
    return cells


def answer(page, student, own_table, written):
    page.get_by_label("Your student ID").fill(student)
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_role("button", name="Finish and get my file")).to_be_visible()
    variant = question(page, 1).inner_text()
    for number, cells in ((1, first_visit_table(variant)), (2, own_table)):
        for label, value in cells.items():
            enter(page, label, str(value), question(page, number))
    enter(page, "Your answer", written)
    kept(page, written)
    return variant


def hand_in(page):
    page.get_by_role("button", name="Finish and get my file").click()
    expect(page.get_by_text("Everything is answered.")).to_be_visible()
    return download(page, "Download my submission")


def test_write_hand_out_answer_submit_and_mark(server, new_page):
    instructor = new_page()
    write_assignment(instructor, server)
    instructor.get_by_role("tab", name="Hand out").click()
    link = instructor.get_by_role("link", name="Try the link").get_attribute("href")
    handout_name, handout = download(instructor, "Handout file")
    assert b"ZEBRA" not in handout

    # The first student follows the link on a phone, and gets everything right.
    first, received = new_page(viewport={"width": 390, "height": 844}, has_touch=True), []
    first.on("websocket", lambda socket: socket.on("framereceived", received.append))
    first.goto(link)
    right = {"N(A)": 1, "G(A)": 7, "V(A)": "7,0", "N(B)": 1, "G(B)": 6, "V(B)": "12/2"}
    one_variant = answer(first, " S001", right, "No episode ends.")
    first.reload()
    expect(question(first, 2).get_by_label("V(B)")).to_have_value("12/2")
    assert first.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    first_name, first_file = hand_in(first)
    traffic = b"".join(received)
    assert b"continuing task" in traffic and b"ZEBRA" not in traffic

    # The second opens the file, and counts every visit to A in question 2.
    second = new_page()
    second.goto(f"{server}/practice")
    second.get_by_text("Have an assignment file?").click()
    upload(second, "handout file", handout_name, handout)
    every_visit = right | {"N(A)": 2, "G(A)": 11, "V(A)": 5.5}
    assert answer(second, "s002", every_visit, "It is too slow.") != one_variant
    second_name, second_file = hand_in(second)

    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr(f"studentone_501_9001_{first_name}", first_file)
        zipped.writestr(f"studenttwo_502_9002_{second_name}", second_file)
        zipped.writestr("studentthree_503_9003_working.pdf", b"%PDF")
    instructor.get_by_role("tab", name="Mark").click()
    upload(instructor, "Submissions", "submissions.zip", archive.getvalue())
    expect(instructor.get_by_text("It is a .pdf file")).to_be_visible()
    upload(instructor, "Gradebook", "grades.csv", GRADEBOOK.encode())
    expect(instructor.get_by_text("Their grades stay as they were: s003.")).to_be_visible()
    instructor.get_by_role("tab", name="Written answers").click()
    waiting = instructor.get_by_text("2 submissions counted")
    for student, mark, left in (("s001", "2", "1 answer to mark"), ("s002", "0.5", "mean 4.75 of 6")):
        marks = instructor.get_by_label(f"Mark for {student}")
        marks.get_by_text(mark, exact=True).click()
        expect(waiting).to_contain_text(left)
    instructor.get_by_role("tab", name="Results").click()
    expect(instructor.locator(".js-plotly-plot")).to_contain_text("Every-visit in place")
    instructor.get_by_role("tab", name="Hand out").click()
    expect(instructor.get_by_role("button", name="Share")).to_be_hidden()  # it would not share the assignment
    expect(instructor.get_by_role("link", name="Try the link")).to_be_visible()
    instructor.get_by_role("tab", name="Mark").click()  # which reopens at Results
    _, filled = download(instructor, "Gradebook with 2 grades filled in")
    grades = {row[2]: row[5] for row in csv.reader(io.StringIO(filled.decode()))}
    # The second has B's three cells, and V(A) = 11/2 by follow-through: 4/6 of 3 points.
    assert (grades["s001"], grades["s002"], grades["s003"]) == ("6.00", "3.50", "")
    _, feedback = download(instructor, "Feedback")
    assert SECRET in zipfile.ZipFile(io.BytesIO(feedback)).read("studenttwo_502_9002_feedback.html").decode()


def test_maths_is_typeset_and_a_choice_with_maths_outlives_a_refresh(server, new_page):
    page = new_page(viewport={"width": 390, "height": 844})
    page.goto(handout_link(MATHS.handout(), f"{server}/practice"))
    expect(page.get_by_text("It costs $5 or $2.")).to_be_visible()
    page.get_by_label("Your student ID").fill("s001")
    page.get_by_role("button", name="Start").click()
    for number, formulas in ((1, 2), (2, 2), (3, 3)):
        expect(question(page, number).locator(".katex")).to_have_count(formulas)
    expect(question(page, 1)).to_contain_text("$s$, 1, B")
    expect(question(page, 3)).to_contain_text("a *picture*?")
    expect(question(page, 3).locator("img, a[href*=example], em, .katex-error")).to_have_count(0)
    question(page, 2).locator(".katex").last.click()
    kept(page, '"$V$"')
    page.reload()
    expect(question(page, 2).get_by_role("radio").last).to_be_checked()
    page.get_by_role("button", name="Finish and get my file").click()
    assert json.loads(download(page, "Download my submission")[1])["answers"][1]["choice"] == 1


def open_assignment(page, server):
    page.goto(f"{server}/teach")
    settle(page)
    page.get_by_role("button", name="Open or save").click()
    upload(page, "Open an assignment", "week3.yaml", TEXT.encode())
    expect(page.get_by_role("heading", name="Week 3")).to_be_visible()


def test_a_class_of_loose_files_is_marked_added_to_kept_and_removed(server, page):
    open_assignment(page, server)
    page.get_by_role("tab", name="Mark").click()
    files = [
        {"name": f"{n}.json", "mimeType": "text/plain", "buffer": handed_in(f"s{n:03}", written="So.")}
        for n in range(100)
    ]
    page.get_by_test_id("stFileUploader").filter(has_text="Submissions").locator("input").set_input_files(
        files
    )
    expect(page.get_by_text("100 submissions counted")).to_be_visible()
    page.get_by_role("button", name="Add more").click()
    upload(page, "Submissions", "late.json", handed_in("s100"))
    expect(page.get_by_text("101 submissions counted")).to_be_visible()
    page.get_by_role("link", name="Practice").click()
    expect(page.get_by_text("Have an assignment file?")).to_be_visible()
    page.get_by_role("link", name="Teach").click()
    page.get_by_role("tab", name="Written answers").click()
    for number in range(10):
        page.get_by_label(f"Mark for s{number:03}").get_by_text("3", exact=True).click()
        expect(page.get_by_text(f"{99 - number} answers to mark")).to_be_visible()
    settle(page)
    expect(page.get_by_label("Comment for s009")).to_be_visible()  # the page does not turn by itself
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("They are marked against")).to_be_visible()


def test_a_long_export_can_be_stopped_and_run_again(server, page):
    page.goto(f"{server}/teach")
    settle(page)
    page.get_by_role("tab", name="Export").click()
    expect(page.get_by_role("button", name="Download 20 variants")).to_be_visible()
    enter(page, "Variants of each question", "500")
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("button", name="Run again")).to_be_visible()
    enter(page, "Variants of each question", "50")
    assert b"variant 50<" in download(page, "Download 50 variants")[1]


def test_answers_outlive_a_restart_of_the_server(browser, page, tmp_path):
    handout = parse_assignment(
        "title: Quiz\nquestions: [{ask: Why}, {ask: Which, choices: [MC, TD], answer: A}]"
    ).handout()
    with Server(tmp_path / "log.txt") as running:
        page.goto(handout_link(handout, f"{running.url}/practice"))
        page.get_by_label("Your student ID").fill("s001")
        page.get_by_role("button", name="Start").click()
        page.get_by_label("Your answer").fill("Because it bootstraps.")  # and the field is never left
        kept(page, "Because it bootstraps.")
        page.get_by_label("Your answer").press("End")
        page.keyboard.type("..")
        page.get_by_text("TD", exact=True).click()  # straight from the other question's field
        kept(page, '"TD"')
        running.stop()
        running.start()
        page.reload()
        expect(page.get_by_label("Your answer")).to_have_value("Because it bootstraps...")
        page.get_by_label("Your answer").fill("Typed last, straight before the click.")
        assert b"Typed last" in hand_in(page)[1]


@pytest.mark.parametrize(
    ("button", "then"), [("Not your ID?", "Your student ID"), ("Go to Practice", "Have an assignment file?")]
)
def test_a_tap_straight_from_an_answer_is_not_lost(server, new_page, button, then):
    page = new_page(viewport={"width": 390, "height": 844}, has_touch=True)
    handout = parse_assignment("title: Quiz\nquestions: [{ask: Why}]").handout()
    page.goto(handout_link(handout, f"{server}/practice"))
    page.get_by_label("Your student ID").fill("s001")
    page.get_by_role("button", name="Start").tap()
    page.get_by_label("Your answer").fill("Typed last.")
    page.get_by_role("button", name=button).tap()
    expect(page.get_by_text(then)).to_be_visible()
    kept(page, "Typed last.")


def test_an_assignment_still_being_typed_survives_a_refresh(page, server):
    page.goto(f"{server}/teach")
    settle(page)
    title = page.get_by_label("Title", exact=True)
    title.fill("Typed and never left")
    page.reload()
    expect(title).to_have_value("Typed and never left")
    expect(page.get_by_role("heading", name="Typed and never left")).to_be_visible()

    page.get_by_text("Edit as YAML").click()
    box = page.get_by_label("The assignment file")
    box.fill("questions: [{kind: td0}]  # mine\ntitle: Half")
    expect(page.get_by_role("heading", name="Half")).to_be_visible()
    page.keyboard.type(" way")
    expect(page.get_by_role("heading", name="Half way")).to_be_visible()
    expect(box).to_have_value("questions: [{kind: td0}]  # mine\ntitle: Half way")
