from boardsvc.core.game import GamePlugin

nim = GamePlugin("boardsvc_nim.plugin.GAME")
