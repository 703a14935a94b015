"""The OpenAPI document, made from the routes' own annotations."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from http import HTTPStatus
from importlib.metadata import version
from inspect import cleandoc
from types import NoneType, UnionType
from typing import Annotated, Any, TypedDict, Union, get_args, get_origin

import msgspec
import orjson
from werkzeug.routing import Rule

from boardsvc.core.http import Exchange, Feed, Routes, about, json_app, typed
from boardsvc.core.http.feeds import EVENT_STREAM
from boardsvc.core.http.operations import Operation, operation_of
from boardsvc.core.text.json import JSONObject, encode_json

PATH = "/api/v1/openapi.json"
JSON = "application/json"
SECURITY = {
    "operator": "The operator's token, which `boardsvc open` prints.",
    "key": "From the internet, unless the server has `--public`: a player's key, or the "
    "operator's token. One match is also opened by a secret of its own.",
}
#: A game's own description may refer to these by name.
REFUSALS = {
    400: ("BadRequest", "A parameter or the body cannot be used."),
    401: ("NotOperator", "The operator's token is missing or wrong."),
    403: ("Forbidden", "This client may not."),
    404: ("NotFound", "There is no such thing."),
    409: ("Conflict", "It cannot be done in the present state."),
    410: ("Unreadable", "The match's record is damaged, or has a newer format."),
    413: ("TooLarge", "The body is too large."),
    426: ("NotAWebSocket", "The request is no WebSocket handshake."),
    503: ("Unavailable", "The journal cannot be used, or a limit is reached. See `Retry-After`."),
}
ANY_REFUSAL = "The request is not valid HTTP, is past a limit, or comes from a banned address."

_PATH_PARAMETER = re.compile(r"<(?:(\w+)(?:\([^)]*\))?:)?(\w+)>")


class Error(TypedDict):
    error: Annotated[str, about("A sentence that says what to change.")]


class OpenAPIRoutes:
    app = json_app()

    def __init__(self, described: Sequence[Routes]) -> None:
        self.routes = Routes((PATH,), self.app, cors=True)
        self._described = [self.routes, *described]

    @app.route(PATH, methods=["GET"])
    @typed(internet=True, reply=JSONObject)
    def openapi(self, request: Exchange) -> bytes:
        """This description"""
        return request.reply_bytes(self._document, JSON)

    @cached_property
    def _document(self) -> bytes:
        return encode_json(describe(self._described))


def describe(every: Iterable[Routes]) -> JSONObject:
    schemas, paths = _Schemas(), dict[str, JSONObject]()
    components: JSONObject = {
        "securitySchemes": {
            name: {"type": "http", "scheme": "bearer", "description": text}
            for name, text in SECURITY.items()
        },
        "responses": {
            name: {"description": text, "content": {JSON: {"schema": schemas.of(Error)}}}
            for name, text in [("Refused", ANY_REFUSAL), *REFUSALS.values()]
        },
    }
    for routes in every:
        if routes.openapi is not None:
            fragment = orjson.loads(routes.openapi.read_bytes())
            paths |= fragment["paths"]
            for section, entries in fragment.get("components", {}).items():
                components.setdefault(section, {}).update(entries)
        for rule in routes.app.url_map.iter_rules():
            if operation := operation_of(routes.app.endpoints[rule.endpoint]):
                path = operation.path or _PATH_PARAMETER.sub(lambda p: f"{{{_name(p)}}}", rule.rule)
                for method in sorted((rule.methods or {"GET"}) - {"HEAD"}):
                    described = _operation(operation, rule, routes, schemas)
                    paths.setdefault(path, {})[method.lower()] = described
    for operations in paths.values():
        for each in (each for each in operations.values() if "responses" in each):
            each["responses"].setdefault("default", {"$ref": "#/components/responses/Refused"})
    components.setdefault("schemas", {}).update(schemas.finish())
    info = {"title": "boardsvc", "version": version("boardsvc")}
    return {"openapi": "3.1.0", "info": info, "paths": paths, "components": components}


def _name(parameter: re.Match[str]) -> str:
    return "id" if parameter[2].endswith("_id") else parameter[2]


class _Schemas:
    """msgspec names classes apart only among the types that it is given together. So each schema
    is handed out empty, and filled in at the end."""

    def __init__(self) -> None:
        self._wanted: list[tuple[Any, JSONObject]] = []

    def of(self, annotation: Any) -> JSONObject:
        schema: JSONObject = {}
        self._wanted.append((annotation, schema))
        return schema

    def finish(self) -> JSONObject:
        made, named = msgspec.json.schema_components(
            [annotation for annotation, _ in self._wanted],
            ref_template="#/components/schemas/{name}",
        )
        for (_, schema), content in zip(self._wanted, made, strict=True):
            schema.update(content)
        return named


def _operation(operation: Operation, rule: Rule, routes: Routes, schemas: _Schemas) -> JSONObject:
    summary, _, description = cleandoc(operation.doc).partition("\n")
    if operation.feed:
        description += f"\n\nWith `Accept: {EVENT_STREAM}` it is a feed: {operation.feed}."
    statuses = {*operation.refuses}
    if operation.query or operation.body:
        statuses.add(400)
    described: JSONObject = {
        "summary": summary,
        "description": description.strip(),
        "parameters": [*_parameters(operation, rule, schemas)],
    }
    if routes.operator:
        described["security"] = [{"operator": []}]
        statuses.add(401)
    elif not operation.internet:
        described["security"] = [{}, {"key": []}]
        statuses.add(403)
    if isinstance(operation.body, str):
        described["requestBody"] = {"content": {operation.body: {"schema": {}}}}
    elif operation.body:
        described["requestBody"] = {"content": {JSON: {"schema": schemas.of(operation.body)}}}
    described["responses"] = {
        str(operation.status): _reply(operation, schemas),
        **{str(status): _refusal(status, schemas) for status in sorted(statuses)},
    }
    return described


def _parameters(operation: Operation, rule: Rule, schemas: _Schemas) -> Iterator[JSONObject]:
    for found in _PATH_PARAMETER.finditer(rule.rule):
        schema = {"type": "integer" if found[1] == "int" else "string"}
        yield {"name": _name(found), "in": "path", "required": True, "schema": schema}
    for field in msgspec.structs.fields(operation.query) if operation.query else ():
        schema = schemas.of(field.type)
        if field.default not in (None, msgspec.NODEFAULT):
            schema["default"] = field.default
        yield {
            "name": field.encode_name,
            "in": "query",
            "required": field.required,
            "schema": schema,
        }


def _reply(operation: Operation, schemas: _Schemas) -> JSONObject:
    is_union = get_origin(operation.reply) in (Union, UnionType)
    kinds = get_args(operation.reply) if is_union else [operation.reply]
    content: JSONObject = {EVENT_STREAM: {"schema": {}}} if operation.feed else {}
    if shapes := [schemas.of(each) for each in kinds if each not in (bytes, Feed, None, NoneType)]:
        content[operation.media] = {"schema": {"anyOf": shapes} if shapes[1:] else shapes[0]}
    elif bytes in kinds and operation.status != HTTPStatus.SWITCHING_PROTOCOLS:
        content[operation.media] = {"schema": {}}
    return {
        "description": HTTPStatus(operation.status).phrase,
        **({"content": content} if content else {}),
    }


def _refusal(status: int, schemas: _Schemas) -> JSONObject:
    if status in REFUSALS:
        return {"$ref": f"#/components/responses/{REFUSALS[status][0]}"}
    content = {"content": {JSON: {"schema": schemas.of(Error)}}} if status >= 400 else {}
    return {"description": HTTPStatus(status).phrase, **content}
