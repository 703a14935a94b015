"""Goes once chess builds plain Routes."""

from typing import Any

from attrs import frozen

from boardsvc.core.http.routes import Routes


@frozen(kw_only=True)
class QuickRoutes(Routes):
    statuses: Any = None
