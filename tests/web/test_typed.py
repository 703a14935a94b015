"""Typed routes: how their requests are read, and what the OpenAPI document says of them."""

from typing import Annotated, Literal, TypedDict

from hypothesis import given, strategies
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.http import Fields, Routes, between, json_app, typed
from boardsvc.core.http.fields import convert
from boardsvc.core.refusal import Refusal
from boardsvc.web.openapi import describe
from tests.support.counter_game import COUNTER
from tests.support.memory import MemoryServer


class Item(Fields):
    count: Annotated[int, between(1, 5)]


class Order(Fields, forbid_unknown_fields=True):
    name: str
    size: Literal["small", "large"] = "small"
    rush: bool = False
    tip: float | None = None
    items: list[Item] = []
    extras: dict[str, int] = {}


class Receipt(TypedDict):
    order: list[str | bool | float | None]


class Shop:
    app = json_app()

    @app.route("/shop/<int:shop_id>", methods=["POST"])
    @typed(refuses=[409])
    def order(self, request, shop_id: int, body: Order) -> Receipt:
        """Order something"""
        return {"order": [body.name, body.size, body.rush, body.tip]}

    @app.route("/shop/secret", methods=["POST"])
    @typed(secret=True, internet=True)
    def secret(self, request, body: Order) -> Receipt:
        return {"order": []}

    @app.route("/shop", methods=["GET"])
    @typed()
    async def count(self, request, query: Item) -> list[int]:
        return [query.count]


class TypedTests(SynchronousTestCase):
    def setUp(self):
        self.server, self.shop = MemoryServer(COUNTER), Shop()
        self.routes = Routes(("/shop",), self.shop.app)
        self.server.site.mount(self.routes)

    def post(self, body, path="/shop/1"):
        return self.server.request("POST", path, body).json()

    def test_form_and_json_give_the_same(self):
        for body in (
            {"name": "7", "size": "large", "rush": True, "tip": 2},
            b"name=7&size=LARGE&rush=on&tip=+2.0",
        ):
            self.assertEqual(self.post(body), {"order": ["7", "large", True, 2]})

    def test_refusal_names_the_field_and_what_it_must_be(self):
        for fields, reason in (
            ({"name": 7}, "`name` must be a string, not `7`"),
            ({"size": "huge"}, "`size` must be one of large, small, not `huge`"),
            ({"rush": "maybe"}, "`rush` must be true or false, not `maybe`"),
            ({"items": 3}, "`items` must be a list, not `3`"),
            (
                {"items": [{"count": 1}, {"count": 6}]},
                "`items[1].count` must be a whole number from 1 to 5, not `6`",
            ),
            ({"items": [{}]}, "`items[0].count` is missing; it must be a whole number from 1 to 5"),
            ({"extras": {"a": "b"}}, "`extras[...]` must be a whole number"),
            (
                {"a` - at `$.b": 1},
                "`a` - at `$.b` is unknown; use name, size, rush, tip, items, extras",
            ),
        ):
            self.assertEqual(self.post({"name": "Ada", **fields}), {"error": reason})

    def test_number_that_json_cannot_hold_is_refused(self):
        for fields, place in (
            ({"tip": "nan"}, "tip"),
            ({"tip": "-inf"}, "tip"),
            ({"extras": {"a": "9" * 20}}, "extras[...]"),
        ):
            error = self.post({"name": "Ada", **fields})["error"]
            self.assertEqual(error, f"`{place}` is too large, or is not a number")
        largest = convert({"name": "a", "extras": {"a": str(2**64 - 1)}}, Order)
        self.assertEqual(largest.extras, {"a": 2**64 - 1})

    def test_secret_body_is_quoted_nowhere(self):
        for body in ({"name": ["hunter2"]}, {"name": "a", "hunter2": 1}):
            self.assertNotIn("hunter2", self.post(body, "/shop/secret")["error"])
        [trace] = self.server.inspector.traces.values()
        self.assertNotIn("hunter2", repr(trace.notes))

    def test_query_takes_the_last_of_each_and_ignores_others(self):
        self.assertEqual(self.server.get("/shop?count=9&count=2&_=1"), [2])
        self.assertIn("`count` is missing", self.server.get("/shop?count=")["error"])

    def test_document_is_made_from_the_annotations(self):
        document = describe([self.routes])
        order, schemas = document["paths"]["/shop/{id}"]["post"], document["components"]["schemas"]
        self.assertEqual(order["summary"], "Order something")
        self.assertEqual(list(order["responses"]), ["200", "400", "403", "409", "default"])
        self.assertEqual(schemas["Order"]["required"], ["name"])
        [count] = document["paths"]["/shop"]["get"]["parameters"]
        self.assertEqual(count["schema"], {"type": "integer", "minimum": 1, "maximum": 5})

    @given(
        strategies.dictionaries(
            strategies.sampled_from(Order.__struct_fields__) | strategies.text(),
            strategies.recursive(
                strategies.none() | strategies.integers() | strategies.floats() | strategies.text(),
                lambda inner: (
                    strategies.lists(inner)
                    | strategies.dictionaries(strategies.just("count"), inner)
                ),
                max_leaves=4,
            ),
        )
    )
    def test_anything_is_read_or_refused_in_printable_words(self, fields):
        try:
            self.assertIsInstance(convert(fields, Order), Order)
        except Refusal as refusal:
            self.assertTrue(refusal.reason.isprintable())
