"""A virtual clock whose date can step, as a real one does when it is set or the machine sleeps."""

from twisted.internet import task


class Clock(task.Clock):
    _stepped = 0

    def date(self):
        return self.seconds() + self._stepped

    def step(self, seconds):
        self._stepped += seconds
