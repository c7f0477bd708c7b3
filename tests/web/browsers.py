"""A mouse and a console in Chromium and in WebKit, for the tests that run in both."""

import time

from selenium.webdriver import ActionChains

# A point near the corner, which shows even under other cards.
_POINT = """
const node = [...document.querySelectorAll(selector)].at(-1);
const isSliding = document.getAnimations().some((each) => each instanceof CSSTransition);
if (isSliding || !node?.checkVisibility()) return null;
node.scrollIntoView({ block: "nearest" });
const { left, top, width, height } = node.getBoundingClientRect();
return [Math.round(left + width / 5), Math.round(top + Math.min(height / 5, 8))];
"""


class Browser:
    def until(self, script, **values):
        deadline = time.monotonic() + 180  # A first search compiles.
        while not (found := self.run(script, **values)):
            assert time.monotonic() < deadline, (script, values, self.text("#say"))
            time.sleep(0.01)
        return found

    def point(self, selector):
        return self.until(_POINT, selector=selector)

    def text(self, selector):
        return self.run("return document.querySelector(selector)?.textContent", selector=selector)

    def wait_for_text(self, selector, text):
        script = "return document.querySelector(selector)?.textContent.includes(text)"
        self.until(script, selector=selector, text=text)

    def click(self, selector):
        self.stroke([self.point(selector)])

    def drag(self, source, target):
        self.run("scrollTo(0, 0)")
        (x, y), end = self.point(source), self.point(target)
        self.stroke([(x, y), (x + 9, y + 9), end])


class Chromium(Browser):
    def __init__(self, page):
        self.page = page

    def open(self, address):
        self.page.goto(address)

    def run(self, script, **values):
        return self.page.evaluate(f"({{{', '.join(values)}}}) => {{{script}}}", values)

    def stroke(self, points):
        self.page.mouse.move(*points[0])
        self.page.mouse.down()
        for point in points[1:]:
            self.page.mouse.move(*point)
        self.page.mouse.up()


class WebKit(Browser):
    def __init__(self, driver):
        self.driver = driver

    def open(self, address):
        self.driver.get(address)

    def run(self, script, **values):
        script = f"const {{{', '.join(values)}}} = arguments[0]; {script}"
        return self.driver.execute_script(script, values)

    def stroke(self, points):
        chain = ActionChains(self.driver, duration=0)
        mouse = chain.w3c_actions.pointer_action
        mouse.move_to_location(*points[0]).pointer_down()
        for point in points[1:]:
            mouse.move_to_location(*point)
        mouse.pointer_up()
        chain.perform()
