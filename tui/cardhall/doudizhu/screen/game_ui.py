from cardhall.doudizhu.screen.felt import DouDizhuFelt
from cardhall.doudizhu.screen.help import help_blocks
from cardhall.doudizhu.screen.pane import DouDizhuPane
from cardhall.ui.game_ui import GameUI

GAME_UI = GameUI(DouDizhuFelt, DouDizhuPane, help_blocks)
