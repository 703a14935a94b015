"""What a plugin's viewer may import from `dom.js` behaves as the guide says."""

from tests.console.harness import ConsoleCase

VIEWER = """async () => {
    const { fill, h, redraw, svg } = await import("/static/console/dom.js");
    const root = document.body.appendChild(h("div"));
    let [clicks, draws] = [0, 0];
    const draw = (text) => {
        draws++;
        const attributes = { "data-key": "go", class: "late", onclick: () => clicks++ };
        return [h("button.first", attributes, text, null, [false, 0]), svg("svg", { width: 1 })];
    };
    redraw(root, "<b>", draw);
    root.firstChild.focus();
    redraw(root, "<b>", draw);
    redraw(root, "<i>", draw);
    document.activeElement.click();
    const drawn = [root.textContent, root.firstChild.className, root.lastChild.namespaceURI];
    return [clicks, draws, ...drawn, fill(root, "a", ["b"]).textContent];
}"""


class PublicNameTests(ConsoleCase):
    def test_text_stays_text_and_redraw_keeps_the_focus(self):
        self.serve()
        self.assertEqual(
            self.browse().evaluate(VIEWER),
            [1, 2, "<i>0", "first late", "http://www.w3.org/2000/svg", "ab"],
        )
