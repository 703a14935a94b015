"""The bundled games."""

from boardsvc.core.game import GamePlugin

einstein = GamePlugin("boardsvc.games.einstein.plugin.GAME")
zappy = GamePlugin("boardsvc.games.zappy.plugin.GAME")
chessrobot = GamePlugin("boardsvc.games.chessrobot.plugin.GAME")
okey = GamePlugin("boardsvc.games.okey.plugin.GAME")
