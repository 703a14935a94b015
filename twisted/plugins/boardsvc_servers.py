"""The `twistd` commands."""

from boardsvc.tap import ServerPlugin

boardsvc = ServerPlugin("boardsvc", "Every installed game, and the console.")
arduino = ServerPlugin("arduino", "EinStein for Arduino boards.", kind="einstein")
zappy = ServerPlugin("zappy", "Zappy for AI programs and GUIs.", kind="zappy")
chessrobot = ServerPlugin("chessrobot", "Chess for robots and their UIs.", kind="chess")
okey = ServerPlugin("okey", "Okey for Unity games.", kind="okey")
