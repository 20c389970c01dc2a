"""The main flows in a real Firefox, driven by Selenium through geckodriver."""

import csv
import json

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import WebDriverWait

pytestmark = pytest.mark.slow

# Between two pages Firefox may show a blank one, which is complete too.
HAS_ARRIVED = "return !window.isOld && document.readyState == 'complete' && !!document.querySelector('footer')"


class Tab:
    def __init__(self, driver, address, downloads):
        self.driver, self.address, self.downloads = driver, address, downloads

    def open(self, path):
        self.driver.get(self.address + path)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def text(self, selector="main"):
        return " ".join(self.find(selector).get_attribute("textContent").split())

    def wait(self, condition):
        WebDriverWait(self.driver, 60, 0.05, [WebDriverException]).until(lambda _: condition())

    def leave(self, action):
        """Do something that loads another page, and wait for that page."""
        self.driver.execute_script("window.isOld = true")
        action()
        self.wait(lambda: self.driver.execute_script(HAS_ARRIVED))

    def type(self, keys):
        webdriver.ActionChains(self.driver).send_keys(keys).perform()

    def submit(self, keys):
        self.leave(lambda: self.type(keys))

    def answer(self, text):
        """Type into the field that the page has focused."""
        self.wait(lambda: self.driver.switch_to.active_element.tag_name == "input")
        self.submit(text + Keys.ENTER)


@pytest.fixture(scope="module")
def firefox(program, module_server, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("--headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield Tab(driver, module_server.address, downloads)


@pytest.fixture
def tab(firefox, shared):
    firefox.open("/name")
    firefox.driver.delete_all_cookies()
    firefox.open("/review")
    firefox.answer("Zoë")
    return firefox


def test_looking_up_and_normalizing(tab):
    tab.open("/")
    tab.type("/")
    tab.answer("rizz")
    tab.leave(tab.find("td a.word").click)
    assert tab.text("h1") == "rizz" and "charisma" in tab.text()
    tab.open("/normalize")
    tab.find("textarea").send_keys("see you tmrw")
    tab.leave(lambda: tab.find("textarea").send_keys(Keys.CONTROL, Keys.ENTER))
    assert tab.text("#normalized") == "see you tomorrow"


def test_reviewing_by_keyboard_with_a_colleague(tab, shared):
    word = tab.text("#current h2")
    tab.submit("r")
    assert shared.model.explain(word).category == "junk"
    tab.submit("u")
    assert tab.text("#current h2") == word and not shared.model.reviews.current()

    shared.model.reviews.define(word, "what ben found", reviewer="Ben")
    tab.type("m")
    tab.answer("a rare sum")  # each of these letters is also a shortcut
    assert "what ben found" in tab.text(".sides")
    tab.submit("o")
    review = shared.model.reviews.current()[word]
    assert (review.meaning, review.reviewer) == ("a rare sum", "Zoë")


def test_auditing_annotating_and_splitting(tab, shared):
    tab.open("/audit")
    for key in "ynu":
        tab.submit(key)
    assert "1 of 1 random entries are new words" in tab.text("#estimates")
    tab.open("/annotate")
    tab.answer("first" + Keys.TAB + "second")
    assert [row["annotations"] for row in shared.model.annotations.gold()] == [[["first", "second"]]]
    tab.open("/split")
    tab.find("#groups .word").click()
    tab.type("g")
    tab.submit("n")
    assert len(json.loads((shared.path / "splits.jsonl").read_text())["groups"]) == 2


def test_a_sheet_goes_out_comes_back_and_is_undone(tab, shared):
    tab.open("/sheets")
    tab.find("[href='/api/sheet?format=csv']").click()
    sheet = tab.downloads / "reviews.csv"
    tab.wait(lambda: list(tab.downloads.iterdir()) == [sheet] and sheet.stat().st_size)
    with open(sheet, encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with open(sheet, "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {"meaning": "sticky"} if row["word"] == "cheugy" else row for row in rows)
    tab.leave(lambda: tab.find("[type=file]").send_keys(str(sheet)))
    assert "would change 1 word." in tab.text()
    tab.leave(tab.find("#preview .primary").click)
    assert shared.model.explain("cheugy").meaning.text == "sticky"
    tab.leave(tab.find("[role=status] button").click)
    assert not shared.model.reviews.current()
