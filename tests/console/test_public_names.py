"""What a plugin's viewer may import from `dom.js` and `net.js` behaves as the guide says."""

from tests.console.harness import ConsoleCase

VIEWER = """async () => {
    const { fill, h, svg } = await import("/static/console/dom.js");
    let clicks = 0;
    const attributes = { class: "late", onclick: () => clicks++ };
    const root = fill(h("div"), h("button.first", attributes, "<i>", null, [false, 0]), svg("svg"));
    root.firstChild.click();
    const drawn = [root.textContent, root.firstChild.className, root.lastChild.namespaceURI];
    return [clicks, ...drawn, fill(root, "a", ["b"]).textContent];
}"""

NET = """async () => {
    const { call, follow, wire } = await import("/static/console/net.js");
    const { signal } = new AbortController();
    const heard = [];
    const message = (text) => heard.push(text);
    const listed = new Promise((resolve) => {
        const state = ({ waiting }) => {
            // Zappy's world is waiting too.
            for (const { id, kind } of waiting) if (kind === "einstein") resolve(id);
        };
        follow("api/v1/lobby", { state }, { signal });
    });
    let send;
    const seat = async ({ role, match }) => {
        heard.push(role, match === await listed);
        send("abort,");
    };
    await wire("einstein", ",", { open: (write) => { send = write; }, seat, message }, { signal });
    return [(await call("GET", "healthz")).status, heard.slice(0, 3).sort()];
}"""


class PublicNameTests(ConsoleCase):
    def test_text_stays_text(self):
        self.serve()
        self.assertEqual(
            self.browse().evaluate(VIEWER),
            [1, "<i>0", "first late", "http://www.w3.org/2000/svg", "ab"],
        )

    def test_viewer_calls_follows_and_plays(self):
        self.serve()
        self.assertEqual(self.browse("/history").evaluate(NET), ["ok", ["red", True, "wait"]])
