"""What a user does in the page."""

from pathlib import Path

from playwright.sync_api import expect

AXE = Path(__file__).parents[2] / "web" / "node_modules" / "axe-core" / "axe.min.js"
RICH = r"""# A plan

It costs $1.50 to $2.00, and $E = mc^2$ holds.[^1]

## The sum

\[\sum_{k=1}^n \vec k = \sqrt{\frac{n}{2}}\]

| Item | Price |
|---|---|
| Tea | $3 |

## The code

```python
def double(number):  # twice
    return number * 2 or "none"
```

```mermaid
graph LR
  Ask --> Answer
```

- [x] done

[^1]: Said in 1905.
"""


def box(page):
    return page.get_by_role("textbox", name="Message", exact=True)


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def say(page, text):
    box(page).fill(text)
    expect(button(page, "Send")).to_be_enabled()
    page.keyboard.press("Enter")
    expect(box(page)).to_have_value("")
    expect(page.get_by_role("article").last.get_by_role("button", name="Regenerate")).to_be_visible()


def shows(page, *texts):
    expect(page.locator("article :is(.bubble, .markdown)")).to_have_text(list(texts))


def pick(opener, *items):
    opener.click()
    for item in items:
        opener.page.get_by_role("menu").get_by_text(item, exact=True).click()


def go(page, server, path):
    page.goto(server.address + path)


def paste(page, text, **other_types):
    box(page).evaluate(
        """(box, types) => {
            const clipboardData = new DataTransfer();
            for (const [type, text] of Object.entries(types)) clipboardData.setData(type, text);
            box.focus();
            box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
        }""",
        {"text/plain": text, **other_types},
    )


def barriers(page):
    """What axe finds wrong with the screen."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text("utf-8"))
    violations = page.evaluate("axe.run()")["violations"]
    return [(violation["id"], node["html"][:150]) for violation in violations for node in violation["nodes"]]
