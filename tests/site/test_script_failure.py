"""A page whose script cannot run says so."""

import pytest
from playwright.sync_api import expect

FAULTS = {
    "sent as text": {"body": "", "content_type": "text/plain"},
    "missing": {"status": 404},
    "too new for the browser": {"body": "not ) JavaScript", "content_type": "text/javascript"},
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_script_that_fails_is_reported(context, server, fault):
    page = context.new_page()
    page.route("**/assets/site.js*", lambda route: route.fulfill(**FAULTS[fault]))
    for path, words in [("", "script did not load"), ("ja/02_the_means.html", "読み込めなかった")]:
        page.goto(server.url + path)
        expect(page.get_by_role("alert").filter(has_text=words)).to_be_in_viewport()


def test_a_working_page_reports_nothing(page, visit):
    visit("")
    expect(page.locator(".em-player")).to_be_visible()
    expect(page.get_by_role("alert").filter(has_text="script")).to_have_count(0)
