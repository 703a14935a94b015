"""A robot's name is bound to one address, whichever node it calls."""

from tests.cluster.nodes import NodesCase


class BindingTests(NodesCase):
    async def test_name_is_one_address_s_until_it_lapses_or_is_forced(self):
        one, two = (node.service.node.presence_store("chess") for node in (self.one, self.two))
        self.assertIsNone(await one.address_of("R1"))
        self.assertTrue(await one.bind("R1", "10.0.0.1", 60))
        self.assertFalse(await two.bind("R1", "10.0.0.2", 60))
        self.assertEqual(await two.address_of("R1"), "10.0.0.1")
        self.assertTrue(await two.bind("R1", "10.0.0.2", 60, force=True))
        self.assertTrue(await one.bind("R1", "10.0.0.2", 0))
        self.assertIsNone(await one.address_of("R1"))
        self.assertTrue(await one.bind("R1", "10.0.0.3", 0))
        self.assertTrue(await one.bind("R2", "10.0.0.3", 60))
        self.assertEqual(self.sql("SELECT name FROM bindings"), [(b"R2",)])
