"""The server's figures, for Prometheus. Nearly all are read only when someone asks."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from attrs import frozen
from prometheus_client import CollectorRegistry, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from twisted.application.service import Service
from twisted.internet.interfaces import IReactorTime

from boardsvc.core.scheduling.tasks import Timer

PREFIX = "boardsvc_"
BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)
SAMPLE_LAG_EVERY = 0.25

#: Gives a value for each tuple of labels. No label may hold text from a client.
Reading = Callable[[], Mapping[tuple[str, ...], float]]


@frozen(eq=False)
class _Read(Collector):
    family: type[GaugeMetricFamily | CounterMetricFamily]
    name: str
    help: str
    labels: Sequence[str]
    read: Reading

    def collect(self) -> Iterator[Metric]:
        family = self.family(PREFIX + self.name, self.help, labels=self.labels)
        for labels, value in self.read().items():
            family.add_metric(labels, value)
        yield family


class Metrics(Service):
    """While it runs, it also measures how late the reactor is."""

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._registry = CollectorRegistry()
        ProcessCollector(registry=self._registry)
        self._note_lag = self.timing("reactor_lag_seconds", "How late a timer fires.")
        self._timer = Timer(clock, self._sample_lag)

    def gauge(self, name: str, help: str, read: Callable[[], float]) -> None:
        self.gauges(name, help, (), lambda: {(): read()})

    def gauges(self, name: str, help: str, labels: Sequence[str], read: Reading) -> None:
        self._registry.register(_Read(GaugeMetricFamily, name, help, labels, read))

    def counters(self, name: str, help: str, labels: Sequence[str], read: Reading) -> None:
        self._registry.register(_Read(CounterMetricFamily, name, help, labels, read))

    def timing(self, name: str, help: str) -> Callable[[float], None]:
        """A histogram of seconds, as the call that adds one."""
        return Histogram(PREFIX + name, help, registry=self._registry, buckets=BUCKETS).observe

    def text(self) -> bytes:
        return generate_latest(self._registry)

    def startService(self) -> None:
        super().startService()
        self._set_timer()

    def stopService(self) -> None:
        super().stopService()
        self._timer.cancel()

    def _set_timer(self) -> None:
        self._due = self._clock.seconds() + SAMPLE_LAG_EVERY
        self._timer.start(SAMPLE_LAG_EVERY)

    def _sample_lag(self) -> None:
        self._note_lag(max(0, self._clock.seconds() - self._due))
        self._set_timer()
